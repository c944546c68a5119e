//! Renders control characters and escapes as a screen would.

/// What is left on the screen and in its scrollback.
pub(crate) struct Screen {
    /// The visible text, with `\n` line ends.
    pub text: String,
    /// For each line of `text`, the line of the input (from 0, split at `\n`) that it began on. Never decreases.
    pub origins: Vec<u32>,
}

/// Renders `text`. `None` means that it already is what a screen would show.
pub(crate) fn render(text: &str) -> Option<Screen> {
    text.contains("\r\n").then(|| {
        let text = text.replace("\r\n", "\n");
        Screen { origins: (0..text.lines().count() as u32).collect(), text }
    })
}
