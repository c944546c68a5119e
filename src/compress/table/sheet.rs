//! Collects cells, then joins them with the cheapest separator that keeps them apart.

/// A tab joins the word after it in one token and a bar does not, so bars pay only if one cell in this many is empty.
const SPARSE: usize = 6;

/// Rows of cells. Until it is written, cells are separated by tabs, so none may hold one.
#[derive(Default)]
pub(super) struct Sheet {
    text: String,
    rows: usize,
    cells_in_row: usize,
    last_cell_has_blank: bool,
    /// Whether a cell that is not the last of its row has a blank in it.
    has_blanks: bool,
    cells: usize,
    empty_cells: usize,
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
        self.cells += 1;
        self.empty_cells += usize::from(cell.is_empty());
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
        if self.empty_cells * SPARSE >= self.cells && !self.text.contains('|') {
            self.write_with(b'|', out);
        } else if self.empty_cells > 0 {
            self.write_with_quotes(out);
        } else if self.has_blanks {
            out.push_str(&self.text);
        } else {
            self.write_with(b' ', out);
        }
    }

    fn write_with(self, separator: u8, out: &mut String) {
        let bytes = self.text.into_bytes().into_iter().map(|byte| if byte == b'\t' { separator } else { byte });
        out.push_str(&String::from_utf8(bytes.collect()).unwrap_or_default());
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
