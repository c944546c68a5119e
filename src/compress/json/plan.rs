//! Decides whether some objects are worth a table, and which columns it has.
//!
//! Gains are in half tokens, as a byte-pair tokenizer counts them.

use super::document::{Children, Document, Value};
use super::form::{EACH, MAX_COLUMNS};

/// `{"cols":[` and `],"rows":[`.
const TABLE_COST: isize = 11;
/// The brackets and the repeated separators of a nested header.
const NESTED_COST: isize = 6;
/// `],[` costs a little more than `},{`.
const ROW_COST: isize = 1;
const ABSENT_COST: isize = 4;
/// A table, nested header or constant must save this much, as each is a little harder to read than plain JSON.
const MIN_GAIN: isize = 6;
/// Likewise, a table must save a half token in this many bytes (some 3%), so a few huge objects stay as they are.
const BYTES_PER_GAIN: usize = 64;
/// Headers nest this deep at most; deeper objects get tables of their own, next to their cells.
const MAX_NESTING: usize = 3;
/// How many distinct key sequences are weighed. It keeps planning linear when all objects differ.
const MAX_SHAPES: usize = 24;

/// The columns that some objects share.
pub(super) struct Header<'a> {
    pub columns: Vec<Column<'a>>,
    pub gain: isize,
}

pub(super) struct Column<'a> {
    pub key: &'a str,
    pub cell: Cell<'a>,
}

/// What a row holds for a column.
pub(super) enum Cell<'a> {
    /// The value.
    Plain,
    /// Nothing: all rows have this value.
    Constant(Value),
    /// For an object, a row of this header.
    Row(Header<'a>),
    /// For an array, rows of this header.
    Rows(Header<'a>),
}

impl Header<'_> {
    /// Whether each key of `object` has a column, in the same order. Other objects are written out in full.
    pub fn fits(&self, document: &Document, object: Value) -> bool {
        let mut columns = self.columns.iter();
        document.children(object).all(|member| columns.any(|column| column.key == member.key))
    }
}

/// The header for the items of an array or the values of a map, if a table pays.
pub(super) fn plan<'a>(document: &'a Document, children: Children<'a>, bytes: usize) -> Option<Header<'a>> {
    let is_map = children.has_keys;
    let mut objects = Vec::new();
    for value in children.map(|child| child.value) {
        match document.first_byte(value) {
            b'{' if value.len() > 2 => objects.push(value),
            b'{' | b'n' => {}
            // An array would read as a row, and an object with scalars in it is a record rather than a map.
            first if first == b'[' || is_map => return None,
            _ => {}
        }
    }
    let mut header = share(document, objects, 0)?;
    header.gain -= TABLE_COST;
    (header.gain >= MIN_GAIN.max((bytes / BYTES_PER_GAIN) as isize)).then_some(header)
}

fn share<'a>(document: &'a Document, mut objects: Vec<Value>, nesting: usize) -> Option<Header<'a>> {
    let count = objects.len();
    if count < 2 {
        return None;
    }
    let (keys, is_uniform) = choose_keys(document, &objects);
    let mut header =
        Header { columns: keys.into_iter().map(|key| Column { key, cell: Cell::Plain }).collect(), gain: 0 };
    if !is_uniform {
        objects.retain(|&object| header.fits(document, object));
    }
    let rows = objects.len();
    if rows < 2 || rows * 2 < count {
        return None;
    }

    let mut tallies = vec![Tally::default(); header.columns.len()];
    header.gain -= ROW_COST * rows as isize;
    for &object in &objects {
        let mut index = 0;
        for member in document.children(object) {
            while !is_uniform && header.columns[index].key != member.key {
                header.gain -= ABSENT_COST;
                index += 1;
            }
            tallies[index].add(document, member.value, nesting < MAX_NESTING);
            index += 1;
        }
    }
    drop(objects);
    for (column, tally) in header.columns.iter_mut().zip(tallies) {
        header.gain += (tally.present as isize - 1) * key_cost(column.key);
        if let Some((cell, gain)) = tally.best_cell(document, column.key, rows, nesting) {
            column.cell = cell;
            header.gain += gain;
        }
    }
    // Rows with no cell at all would read as empty.
    if header.columns.iter().all(|column| matches!(column.cell, Cell::Constant(_))) {
        header.columns.first_mut()?.cell = Cell::Plain;
    }
    Some(header)
}

/// What one column holds.
#[derive(Clone, Default)]
struct Tally {
    present: usize,
    first: Value,
    varies: bool,
    has_objects: bool,
    has_arrays: bool,
    has_arrays_in_arrays: bool,
    /// The objects in its cells, or in its cells' arrays.
    inner: Vec<Value>,
}

impl Tally {
    fn add(&mut self, document: &Document, value: Value, may_nest: bool) {
        if self.present == 0 {
            self.first = value;
        }
        self.present += 1;
        self.varies = self.varies || document.slice(value) != document.slice(self.first);
        match document.first_byte(value) {
            b'{' if may_nest => {
                self.has_objects = true;
                self.inner.extend(Some(value).filter(|object| object.len() > 2));
            }
            b'[' if document.is_flat_array(value) => self.has_arrays = true,
            b'[' if may_nest => {
                self.has_arrays = true;
                for item in document.children(value).map(|child| child.value) {
                    self.has_arrays_in_arrays |= document.is_array(item);
                    self.inner.extend(Some(item).filter(|&item| document.is_object(item) && item.len() > 2));
                }
            }
            _ => {}
        }
    }

    fn best_cell<'a>(
        self,
        document: &'a Document,
        key: &str,
        rows: usize,
        nesting: usize,
    ) -> Option<(Cell<'a>, isize)> {
        let (cell, gain) = if self.present == rows && !self.varies {
            // A token for the comma, and one for every four bytes, less the braces in the header.
            (Cell::Constant(self.first), (rows as isize - 1) * (2 + self.first.len().max(4) as isize / 2) - 4)
        } else if self.has_arrays_in_arrays || self.has_objects == self.has_arrays || key.ends_with(EACH) {
            return None;
        } else {
            let header = share(document, self.inner, nesting + 1)?;
            let gain = header.gain - NESTED_COST;
            (if self.has_arrays { Cell::Rows(header) } else { Cell::Row(header) }, gain)
        };
        (gain >= MIN_GAIN).then_some((cell, gain))
    }
}

/// What writing a key costs: a token for each of its words, and one for the colon.
fn key_cost(key: &str) -> isize {
    let starts_word = |pair: &&[u8]| {
        pair[1].is_ascii_alphabetic() && !pair[0].is_ascii_alphabetic()
            || pair[1].is_ascii_uppercase() && pair[0].is_ascii_lowercase()
    };
    2 + 2 * key.as_bytes().windows(2).filter(starts_word).count().max(key.len() / 8).max(1) as isize
}

/// The keys of the commonest shape of object, and of each other shape that pays for the gaps that it opens.
/// Also tells whether all objects have exactly these keys.
fn choose_keys<'a>(document: &'a Document, objects: &[Value]) -> (Vec<&'a str>, bool) {
    let keys_of = |object| document.children(object).map(|member| member.key);
    let mut shapes: Vec<(Vec<&str>, usize)> = Vec::new();
    for &object in objects {
        if let Some(found) = shapes.iter().position(|(keys, _)| keys_of(object).eq(keys.iter().copied())) {
            shapes[found].1 += 1;
            // Keeps the shapes sorted by count.
            let count = shapes[found].1;
            let place = shapes[..found].partition_point(|shape| shape.1 >= count);
            shapes.swap(place, found);
        } else if shapes.len() < MAX_SHAPES && keys_of(object).nth(MAX_COLUMNS).is_none() {
            shapes.push((keys_of(object).collect(), 1));
        }
    }

    let mut shapes = shapes.into_iter();
    let (mut columns, mut rows) = shapes.next().unwrap_or_default();
    let is_uniform = rows == objects.len();
    for (keys, count) in shapes {
        let Some(merged) = merge(&columns, &keys).filter(|merged| merged.len() <= MAX_COLUMNS) else { continue };
        // Gaps after a row's last cell are free.
        let gaps = |keys: &[&str]| {
            merged
                .iter()
                .rposition(|key| Some(key) == keys.last())
                .map_or(0, |last| (last + 1).saturating_sub(keys.len()))
        };
        let cost_of = |keys: &[&str]| keys.iter().map(|key| key_cost(key)).sum::<isize>();
        let saved = count as isize * cost_of(&keys) - (cost_of(&merged) - cost_of(&columns));
        if saved as i64 > ABSENT_COST as i64 * (rows as i64 * gaps(&columns) as i64 + count as i64 * gaps(&keys) as i64)
        {
            (columns, rows) = (merged, rows + count);
        }
    }
    (columns, is_uniform)
}

/// The keys of both, each in its own order, with the new ones as late as can be. `None` if the orders clash.
fn merge<'a>(columns: &[&'a str], keys: &[&'a str]) -> Option<Vec<&'a str>> {
    let (mut merged, mut new, mut next) = (Vec::new(), Vec::new(), 0);
    for key in keys {
        match columns.iter().position(|column| column == key) {
            Some(found) => {
                merged.extend_from_slice(columns.get(next..found)?);
                merged.append(&mut new);
                merged.push(*key);
                next = found + 1;
            }
            None => new.push(*key),
        }
    }
    merged.extend_from_slice(&columns[next..]);
    merged.append(&mut new);
    Some(merged)
}
