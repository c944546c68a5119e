//! Decides whether some objects are worth a table, and which columns it has.
//!
//! Gains are in half tokens, as a byte-pair tokenizer counts them.

use super::document::{Child, Children, Document, Value};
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
/// A header is chosen from this many objects at most, which bounds the memory. Those that do not fit it stay objects.
const SAMPLE_SIZE: usize = 1024;

/// The columns that some objects share.
pub(super) struct Header<'a> {
    pub columns: Vec<Column<'a>>,
    pub gain: isize,
    /// Whether every object is known to have exactly these keys, and to fit.
    pub is_exact: bool,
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
    /// Whether each key of `object` has a column that can hold its value, in the same order, and no constant is missing.
    /// Other objects are written out in full.
    pub fn fits(&self, document: &Document, object: Value) -> bool {
        let is_constant = |column: &Column| matches!(column.cell, Cell::Constant(_));
        let mut columns = self.columns.iter();
        let has_columns = document.children(object).all(|Child { key, value }| {
            let column = columns.find(|column| column.key == key || is_constant(column));
            column.is_some_and(|column| match column.cell {
                Cell::Plain => true,
                Cell::Constant(constant) => column.key == key && document.slice(constant) == document.slice(value),
                Cell::Row(_) => !document.is_array(value),
                Cell::Rows(_) => {
                    !document.is_array(value) || !document.children(value).any(|item| document.is_array(item.value))
                }
            })
        });
        has_columns && !columns.any(is_constant)
    }
}

/// The header for the items of an array or the values of a map, if a table pays.
pub(super) fn plan<'a>(document: &'a Document, children: Children<'a>, bytes: usize) -> Option<Header<'a>> {
    let is_map = children.has_keys;
    let mut sample = Sample::default();
    for value in children.map(|child| child.value) {
        match document.first_byte(value) {
            b'{' => sample.add(value),
            b'n' => {}
            // An array would read as a row, and an object with scalars in it is a record rather than a map.
            first if first == b'[' || is_map => return None,
            _ => {}
        }
    }
    let bytes = bytes / sample.seen.div_ceil(SAMPLE_SIZE).max(1);
    let mut header = share(document, sample, 0)?;
    header.gain -= TABLE_COST;
    (header.gain >= MIN_GAIN.max((bytes / BYTES_PER_GAIN) as isize)).then_some(header)
}

/// Objects picked evenly from all that were added (reservoir sampling, with a hash for a die).
#[derive(Clone, Default)]
struct Sample {
    objects: Vec<Value>,
    seen: usize,
    /// Whether the header will meet objects that are not here.
    is_partial: bool,
}

impl Sample {
    fn add(&mut self, object: Value) {
        // `{}` is shorter than any row.
        if object.len() == 2 {
            return;
        }
        self.seen += 1;
        if self.objects.len() < SAMPLE_SIZE {
            return self.objects.push(object);
        }
        self.is_partial = true;
        let die = u64::from((self.seen as u32).wrapping_mul(0x9e37_79b9));
        if let Some(place) = self.objects.get_mut(((die * self.seen as u64) >> 32) as usize) {
            *place = object;
        }
    }
}

fn share<'a>(document: &'a Document, sample: Sample, nesting: usize) -> Option<Header<'a>> {
    let Sample { mut objects, is_partial, .. } = sample;
    let count = objects.len();
    if count < 2 {
        return None;
    }
    let (keys, is_uniform) = choose_keys(document, &objects);
    let mut header = Header {
        columns: keys.into_iter().map(|key| Column { key, cell: Cell::Plain }).collect(),
        gain: 0,
        is_exact: is_uniform && !is_partial,
    };
    if !is_uniform {
        objects.retain(|&object| header.fits(document, object));
    }
    let rows = objects.len();
    if rows < 2 || rows * 2 < count {
        return None;
    }

    let mut tallies =
        vec![Tally { inner: Sample { is_partial, ..Sample::default() }, ..Tally::default() }; header.columns.len()];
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
    inner: Sample,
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
                self.inner.add(value);
            }
            b'[' if document.is_flat_array(value) => self.has_arrays = true,
            b'[' if may_nest => {
                self.has_arrays = true;
                for item in document.children(value).map(|child| child.value) {
                    self.has_arrays_in_arrays |= document.is_array(item);
                    if document.is_object(item) {
                        self.inner.add(item);
                    }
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
        if saved > ABSENT_COST * (rows * gaps(&columns) + count * gaps(&keys)) as isize {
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
