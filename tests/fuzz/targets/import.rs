//! Any file is refused or gives records that a timeline reads, sums and searches. Keep what this finds as a test in
//! `src/viewer/tests.rs`, since only the feature `viewer` has the importer.
#![no_main]

use toolweir::journal::{Keep, RowQuery, StatsQuery, Timeline};
use toolweir::{Importer, Weir};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut importer, mut timeline) = (Importer::new(&Weir::default(), 0, "key"), Timeline::new(Keep::Full));
    for piece in bytes.chunks(1000).chain([&[][..]]) {
        let Ok(batch) = importer.push(piece) else { return };
        assert_eq!(timeline.add_lines(&batch.records).1, 0, "a record cannot be read back");
    }
    timeline.stats(&StatsQuery::default(), &|_| 60);
    timeline.rows(&RowQuery { search: Some("é".into()), ..RowQuery::default() });
    for row in timeline.rows(&RowQuery::default()).rows {
        assert!(timeline.call(row.invocation_id).is_some());
    }
});
