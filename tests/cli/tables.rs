//! The chapter's table, as people save and type it, always gives the book's answer.

use serde_json::json;

use crate::harness::{Desk, LI_HANG};

#[track_caller]
fn gives_the_books_scores(table: impl AsRef<[u8]>, flags: &str) {
    let desk = Desk::new();
    desk.write("table", &table);
    for query in ["2,S", "X1=2,X2=S"] {
        let scores = &desk.solve(&format!("table --query {query} --lambda 1 {flags}"))["scores"];
        assert_eq!(
            scores,
            &json!({"1": "5/153", "-1": "28/459"}),
            "{}",
            String::from_utf8_lossy(table.as_ref())
        );
    }
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    LI_HANG.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn separators() {
    for separator in [";", "\t", "|", "，", "；", "、", " ", "   ", ", ", " ; ", "\u{3000}"] {
        gives_the_books_scores(LI_HANG.replace(',', separator), "");
        gives_the_books_scores(format!("Table 4.1\n\n{}", LI_HANG.replace(',', separator)), "");
    }
    gives_the_books_scores(LI_HANG.replacen(',', "，", 9), "");
    gives_the_books_scores(format!("sep=:\n{}", LI_HANG.replace(',', ":")), "");
    gives_the_books_scores(LI_HANG.replace(',', "~"), "--delimiter '~'");
}

#[test]
fn titles_padding_and_line_endings() {
    for table in [
        format!("Table 4.1,,\nExported,today,\n,,\n{LI_HANG},,\n\n"),
        format!("Li Hang, chapter 4\n{LI_HANG}Source: the book\n"),
        format!("{LI_HANG}X1,X2,Y\n"),
        LI_HANG.replacen('\n', "\n(years),-,-\n", 1),
        LI_HANG.replace('\n', "\r\n"),
        LI_HANG.replace('\n', "\r"),
        LI_HANG.replace('\n', "\n\n").trim_end().into(),
        each_line(|line| format!(",{line},,")),
        each_line(|line| format!(" {} ", line.replace(',', " ,, "))),
        each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))),
        LI_HANG
            .lines()
            .enumerate()
            .map(|(i, line)| {
                format!("{},{line}\n", if i == 0 { String::new() } else { i.to_string() })
            })
            .collect(),
    ] {
        gives_the_books_scores(table, "");
    }
    gives_the_books_scores(LI_HANG.split_once('\n').unwrap().1, "--no-header");
}

#[test]
fn markdown() {
    let rows = each_line(|line| format!("| {} |", line.replace(',', " | ")));
    let table = rows.replacen('\n', "\n|:--|:-:|---|\n", 1).replacen("X1", "**X1**", 1);
    gives_the_books_scores(
        format!("# Data\n\nFifteen rows, two features.\n\n{table}\nClassify (2, S).\n"),
        "",
    );
}

#[test]
fn the_books_sideways_table() {
    let column = |c: usize| {
        LI_HANG.lines().map(|line| line.split(',').nth(c).unwrap()).collect::<Vec<_>>().join(",")
    };
    let sideways = [0, 1, 2].map(column).join("\n");
    let numbers: String = (1..=15).map(|n| format!(",{n}")).collect();
    gives_the_books_scores(&sideways, "--transposed");
    gives_the_books_scores(format!("Table 4.1\n{numbers}\n{sideways}"), "--transposed");
    gives_the_books_scores(format!("{numbers}\n{sideways}").replace(',', "  "), "--transposed");
    for table in [format!("{numbers}\n{sideways}"), sideways] {
        assert!(Desk::new().write("t.csv", table).refused("solve t.csv").contains("--transposed"));
    }
}

#[test]
fn encodings() {
    let table = format!("表4.1 训练数据\n{}", LI_HANG.replace('M', "中等").replace('L', "很大"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{table}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let gbk = encoding_rs::GBK.encode(&table).0.to_vec();
    for bytes in [
        format!("\u{feff}{table}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        gbk,
    ] {
        let part = Desk::new().write("t.csv", bytes).solve("t.csv");
        assert_eq!(part["conditionals"]["X2"]["中等"]["1"], "4/9");
    }
}

#[test]
fn workbooks() {
    gives_the_books_scores(include_bytes!("../fixtures/li-hang.ods"), "");
    gives_the_books_scores(include_bytes!("../fixtures/li-hang.xlsx"), "--sheet data");
    let desk = Desk::new();
    desk.copy("tests/fixtures/li-hang.xlsx");
    assert_eq!(desk.solve("li-hang.xlsx --query X1=2,X2=S")["scores"]["1"], "1/45");
    assert!(desk.run("solve li-hang.xlsx").err.contains("choose one with `--sheet`"));
    desk.write("cut.xlsx", &include_bytes!("../fixtures/li-hang.xlsx")[..900]);
    assert!(desk.refused("solve cut.xlsx").contains("cannot be unpacked"));
}

#[test]
fn arff() {
    let head = "% Table 4.1\n@RELATION t\n@attribute 'X1' {1, 2, 3}\n@Attribute X2{S,\n 'M',L} % size\n@attribute Y {-1,1}\n@DATA\n";
    let rows = LI_HANG.split_once('\n').unwrap().1;
    gives_the_books_scores(format!("{head}{rows}"), "");
    gives_the_books_scores(
        format!("{head}{}", rows.replace("1,S,-1", "{}").replace("3,M,1", "{0 3, 1 'M',2 1}")),
        "",
    );
    let declared =
        Desk::new().write("t.arff", head.replace("L}", "L,XL}") + rows).solve("t.arff --lambda 1");
    assert_eq!(declared["conditionals"]["X2"]["XL"]["1"], "1/13");
}

#[test]
fn standard_input() {
    let desk = Desk::new();
    let from_file = desk.ok("solve li-hang.csv --query 2,S");
    assert_eq!(desk.pipe("solve - --query 2,S", LI_HANG.as_bytes()).out, from_file);
    assert_eq!(desk.pipe("solve -", b"data = 'li-hang.csv'\nquery = '2,S'").out, from_file);
}
