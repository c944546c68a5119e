//! Collects cells, then joins them with the cheapest separator that keeps them apart.

/// Rows of cells. Until it is written, cells are separated by tabs, so none may hold one.
#[derive(Default)]
pub(super) struct Sheet {
    text: String,
    rows: usize,
    cells_in_row: usize,
    last_cell_has_blank: bool,
    /// Whether a cell that is not the last of its row has a blank in it.
    has_blanks: bool,
    has_empty_cells: bool,
}

impl Sheet {
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cell(&mut self, cell: &str) {
        if self.cells_in_row > 0 {
            self.text.push('\t');
            self.has_blanks |= self.last_cell_has_blank;
        }
        self.text.push_str(cell);
        self.cells_in_row += 1;
        self.last_cell_has_blank = !self.has_blanks && cell.bytes().any(|byte| byte == b' ');
        self.has_empty_cells |= cell.is_empty();
    }

    pub fn end_row(&mut self) {
        self.text.push('\n');
        (self.rows, self.cells_in_row) = (self.rows + 1, 0);
    }

    /// Adds a line that is not a row.
    pub fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    pub fn write(self, out: &mut String) {
        let separator = match self {
            Self { has_empty_cells: true, .. } if self.text.contains('|') => return self.write_with_quotes(out),
            Self { has_empty_cells: true, .. } => "|",
            Self { has_blanks: true, .. } => return out.push_str(&self.text),
            _ => " ",
        };
        out.push_str(&self.text.replace('\t', separator));
    }

    /// Keeps the tabs, and shows an empty cell as `""`.
    fn write_with_quotes(self, out: &mut String) {
        for line in self.text.split_terminator('\n') {
            for cell in line.split('\t') {
                out.extend([if cell.is_empty() && !line.is_empty() { "\"\"" } else { cell }, "\t"]);
            }
            out.pop();
            out.push('\n');
        }
    }
}
