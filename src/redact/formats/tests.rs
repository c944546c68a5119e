use super::PROVIDERS;
use super::shape::Run;
use crate::redact::Redactor;

/// A token of the shape, and its last random part.
fn fake(shape: &str, seed: &mut u64) -> (String, String) {
    let (mut token, mut last) = (String::new(), String::new());
    for (index, piece) in shape.split(['{', '}']).enumerate() {
        if index % 2 == 0 {
            token += &piece.replace('|', "");
            continue;
        }
        let run = Run::parse(piece);
        let alphabet: Vec<u8> =
            (0..128).filter(|byte: &u8| (run.class)(*byte) && byte.is_ascii_alphanumeric()).collect();
        assert!(!alphabet.is_empty() && run.least > 0, "{shape}: unknown class {piece}");
        let mut pick = || {
            *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            char::from(alphabet[(*seed >> 33) as usize % alphabet.len()])
        };
        last = (0..run.least).map(|_| pick()).collect();
        token += &last;
    }
    (token, last)
}

#[test]
fn every_shape_is_masked_under_its_own_name() {
    let (redactor, mut seed) = (Redactor::default(), 1);
    let mut wrong = Vec::new();
    for (rule, shapes) in PROVIDERS {
        for shape in *shapes {
            let (token, last) = fake(shape, &mut seed);
            // What `confirm` asks for beyond the shape.
            let token = match *rule {
                "jwt" => format!("eyJ{token}.{last}"),
                "jwe" => format!("{token}.{last}.{last}.{last}"),
                _ => token,
            };
            let done = redactor.text(format!("saw {token} today"));
            let is_masked = done.text.ends_with(&format!("[REDACTED:{rule}] today")) && done.text.starts_with("saw ");
            if !is_masked || done.findings.len() != 1 {
                wrong.push(format!("{shape}: {}", &*done.text));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_prefix_alone_or_with_a_placeholder_stays() {
    for shape in PROVIDERS.iter().flat_map(|(_, shapes)| *shapes).filter(|shape| !shape.contains('|')) {
        let prefix = shape.split('{').next().unwrap();
        let text =
            format!("saw {prefix}, {prefix}{} and {prefix}your_own_value_goes_here_instead_of_this", "x".repeat(64));
        assert_eq!(*Redactor::default().text(text.as_str()).text, text);
    }
}

#[test]
fn the_table_has_many_formats_and_no_name_twice() {
    let names: std::collections::BTreeSet<_> = PROVIDERS.iter().map(|(name, _)| name).collect();
    assert!(names.len() == PROVIDERS.len() && names.len() >= 150);
}
