//! A token count without a vocabulary.

/// Estimates how many tokens a model's tokenizer makes of `text`.
pub fn estimate_tokens(text: &str) -> usize {
    text.len().div_ceil(3)
}
