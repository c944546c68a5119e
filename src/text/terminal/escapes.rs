//! Splits terminal output into text and commands, by the syntax of ECMA-48.
//!
//! A VT parser crate would not do here. Like a terminal, it reads a control string that is never closed to the end of
//! the input, errors included, and it reports text a character at a time, without the offsets that a trace needs.

const BEL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const SHIFT_OUT: u8 = 0x0e;
const SHIFT_IN: u8 = 0x0f;
const ESC: u8 = 0x1b;

/// A stretch of output.
pub(super) enum Piece<'a> {
    /// Text, perhaps with line feeds and tabs, that starts at byte `at` of the input.
    Text {
        at: usize,
        text: &'a str,
    },
    Command(Command),
    /// The target of a link whose text follows. An empty one ends the link.
    Link(&'a str),
}

/// What an escape or control character does to the visible text. Rows and columns count from 0.
#[derive(Clone, Copy)]
pub(super) enum Command {
    Up(usize),
    Down(usize),
    Left(usize),
    Right(usize),
    LinesUp(usize),
    LinesDown(usize),
    Column(usize),
    Position { row: usize, column: Option<usize> },
    Save,
    Restore,
    EraseRight,
    EraseLeft,
    EraseLine,
    EraseBelow,
    EraseCells(usize),
    DeleteCells(usize),
    InsertCells(usize),
    NewScreen,
}

/// The first byte that is not simply shown. Other control characters stay, as NUL and its kin separate fields.
pub(crate) fn find_control(bytes: &[u8]) -> Option<usize> {
    let is_control = |byte: u8| (byte.wrapping_sub(BEL) < 2) | (byte.wrapping_sub(b'\r') < 3) | (byte == ESC);
    // A test of a whole block, with no early exit, compiles to vector instructions.
    let is_clean = |block: &&[u8; 16]| !block.iter().fold(false, |found, &byte| found | is_control(byte));
    let clean = bytes.as_chunks().0.iter().take_while(is_clean).count() * 16;
    bytes[clean..].iter().position(|&byte| is_control(byte)).map(|at| clean + at)
}

/// The pieces of a text. Escapes that change no text, such as colours, yield nothing.
pub(super) struct Pieces<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Pieces<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        loop {
            let (length, command) = match &self.text.as_bytes()[self.at..] {
                [] => return None,
                [b'\r', b'\n', ..] | [BEL | SHIFT_OUT | SHIFT_IN, ..] => (1, None),
                [b'\r', ..] => (1, Some(Command::Column(0))),
                [BACKSPACE, ..] => (1, Some(Command::Left(1))),
                [ESC, b']', b'8', b';', rest @ ..] if control_string(rest) > 0 => {
                    let start = self.at + b"\x1b]8;".len();
                    self.at = start + control_string(rest);
                    let string = &self.text[start..self.at];
                    let string = string.strip_suffix('\x07').or(string.strip_suffix("\x1b\\")).unwrap_or(string);
                    let target = string.split_once(';').map_or("", |(_, target)| target);
                    return Some(Piece::Link(if target.contains(char::is_control) { "" } else { target }));
                }
                rest @ [ESC, ..] => escape(rest),
                rest => {
                    let at = self.at;
                    self.at += find_control(rest).unwrap_or(rest.len());
                    return Some(Piece::Text { at, text: &self.text[at..self.at] });
                }
            };
            self.at += length;
            if let Some(command) = command {
                return Some(Piece::Command(command));
            }
        }
    }
}

/// The length and meaning of the escape that `bytes` starts with. A broken one ends before the byte that breaks it.
fn escape(bytes: &[u8]) -> (usize, Option<Command>) {
    match bytes.get(1) {
        Some(b'[') => {
            let end = 2 + bytes[2..].iter().take_while(|byte| matches!(byte, b'0'..=b'?')).count();
            // Of the intermediate bytes, a blank counts only in the cursor's shape: more often it follows a cut.
            let marks = bytes[end..].iter().take_while(|byte| matches!(byte, b'!'..=b'/')).count();
            match bytes[end + marks..] {
                [b'm', ..] => (end + marks + 1, None),
                // No command ends with this. It opens the text, perhaps a mask, after a cut escape.
                [b'[', ..] => (end, None),
                [last @ b'@'..=b'~', ..] if marks == 0 => (end + 1, control_sequence(&bytes[2..end], last)),
                [b'@'..=b'~', ..] => (end + marks + 1, None),
                [b' ', b'q', ..] if marks == 0 => (end + 2, None),
                _ => (end, None),
            }
        }
        Some(b']' | b'P' | b'X' | b'^' | b'_') => (2 + control_string(&bytes[2..]), None),
        Some(b'!'..=b'/') if matches!(bytes.get(2), Some(b'0'..=b'~')) => (3, None),
        Some(b'7') => (2, Some(Command::Save)),
        Some(b'8') => (2, Some(Command::Restore)),
        Some(b'D') => (2, Some(Command::Down(1))),
        Some(b'E') => (2, Some(Command::LinesDown(1))),
        Some(b'M') => (2, Some(Command::Up(1))),
        Some(b'c') => (2, Some(Command::NewScreen)),
        Some(b'0'..=b'~') => (2, None),
        _ => (1, None),
    }
}

/// The length of a title, link target or device string with its terminator. One left open on its line stays as text.
fn control_string(bytes: &[u8]) -> usize {
    match memchr::memchr3(BEL, ESC, b'\n', bytes).map(|end| (end, &bytes[end..])) {
        Some((end, [BEL, ..])) => end + 1,
        Some((end, [ESC, b'\\', ..])) => end + 2,
        _ => 0,
    }
}

fn control_sequence(parameters: &[u8], last: u8) -> Option<Command> {
    if let [b'<'..=b'?', mode @ ..] = parameters {
        let is_alternate_screen = matches!(mode, b"47" | b"1047" | b"1049") && matches!(last, b'h' | b'l');
        return is_alternate_screen.then_some(Command::NewScreen);
    }
    let mut numbers = parameters.split(|&byte| byte == b';').map(|digits| {
        let digits = digits.iter().take_while(|byte| byte.is_ascii_digit());
        usize::from(digits.fold(0u16, |number, digit| number.saturating_mul(10).saturating_add((digit - b'0').into())))
    });
    let first = numbers.next().unwrap_or(0);
    let count = first.max(1);
    Some(match (last, first) {
        (b'A', _) => Command::Up(count),
        (b'B' | b'e', _) => Command::Down(count),
        (b'C' | b'a', _) => Command::Right(count),
        (b'D', _) => Command::Left(count),
        (b'E', _) => Command::LinesDown(count),
        (b'F', _) => Command::LinesUp(count),
        (b'G' | b'`', _) => Command::Column(count - 1),
        (b'H' | b'f', _) => Command::Position { row: count - 1, column: Some(numbers.next().unwrap_or(1).max(1) - 1) },
        (b'd', _) => Command::Position { row: count - 1, column: None },
        (b'J', 0) => Command::EraseBelow,
        (b'J', _) => Command::NewScreen,
        (b'K', 0) => Command::EraseRight,
        (b'K', 1) => Command::EraseLeft,
        (b'K', 2) => Command::EraseLine,
        (b'X', _) => Command::EraseCells(count),
        (b'P', _) => Command::DeleteCells(count),
        (b'@', _) => Command::InsertCells(count),
        (b's', _) => Command::Save,
        (b'u', _) => Command::Restore,
        _ => return None,
    })
}
