//! What the model gets of a text that is past the input limit.

use crate::host::Ends;
use crate::limits::SHOWN_END_BYTES;
use crate::redact::Redactor;

/// The redacted head and tail, around a notice.
pub(crate) fn excerpt(redactor: &Redactor, ends: &Ends) -> String {
    let head = redactor.bounded(&ends.head, SHOWN_END_BYTES);
    let head = head.rfind('\n').map_or(&*head, |end| &head[..end]);

    // The tail may begin inside a credential, whose rest nothing can recognise, so its first half is never shown.
    let tail = redactor.text(&*ends.tail).text;
    let tail = &tail[tail.ceil_char_boundary(tail.len().saturating_sub(SHOWN_END_BYTES).max(tail.len() / 2))..];
    let tail = tail.split_once('\n').map(|(_, rest)| rest).filter(|rest| !rest.is_empty()).unwrap_or(tail);

    format!(
        "{head}\n[… this output of {} bytes is too large for toolweir: its middle is left out and was not stored. \
         Send it to a file and search that.]\n{tail}",
        ends.size
    )
}
