//! A table after counting.

/// The counts of one table, under one choice of class column and declared values.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub header: Vec<String>,
    /// The first rows, for display. A missing cell is `None`.
    pub rows: Vec<Vec<Option<String>>>,
    pub row_count: u64,
    /// Rows left out because they have no class.
    pub classless_rows: u64,
    /// The column of frequencies, if each row stands for many samples.
    pub count_column: Option<usize>,
    pub class: Variable,
    /// N_k.
    pub class_counts: Vec<Count>,
    /// In the order of the columns, and numbered as in the model.
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub column: usize,
    pub values: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub variable: Variable,
    /// N_jlk, by value and then by class.
    pub counts: Vec<Vec<Count>>,
}

#[derive(Clone, Debug, Default)]
pub struct Count {
    pub samples: u64,
    /// The first rows behind it, numbered from 1.
    pub rows: Vec<u64>,
    /// Whether there are more rows than those.
    pub more: bool,
}

impl Dataset {
    /// N.
    pub fn samples(&self) -> u64 {
        self.class_counts.iter().map(|count| count.samples).sum()
    }

    /// The samples that lack a feature.
    pub fn missing(&self, feature: usize) -> u64 {
        self.samples()
            - self.features[feature].counts.iter().flatten().map(|c| c.samples).sum::<u64>()
    }
}
