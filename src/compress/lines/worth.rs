//! What each row of an output is worth to a reader who wants to know what went wrong.
//!
//! A row has a weight: by its sign, by how rare its kind is, and by how near it stands to a verdict. It pulls the rows
//! around it along, with a force that falls with their distance in bytes, and so does each end of the text. A row is
//! worth the strongest pull on it. Whatever the budget, what stays is therefore whole stretches around the heaviest
//! rows. Only arithmetic that every target rounds alike is used.

use super::kinship::Kin;
use super::sign::Sign;

/// A pull has half its force at this distance: a few lines. All distances are in bytes.
const NEAR: f32 = 400.0;

/// A long row is shortened, and so puts its neighbours no further apart than this.
const MAX_LENGTH: f32 = 400.0;

/// An indented row continues a report, and counts for this share of its length under it.
const CONTINUED: f32 = 0.4;

/// What it takes to pull across the border between two steps or tests. A report does not go on below one, while an
/// error may well stand above a few passes.
const BORDER_BELOW: f32 = 600.0;
const STEP_ABOVE: f32 = 1000.0;
const PASSES_ABOVE: f32 = 150.0;

/// The same for other rows that are folded, whose marker takes room too.
const FOLD: f32 = 100.0;

/// This many rows at each end of a kind are news, and their news lasts for about this far.
const NEW_OF_A_KIND: f32 = 8.0;
const NEWS_LASTS: f32 = 200.0;

/// A weight begins to fall this far above the next verdict, and this far from the end. A runner prints the names of
/// failures as they come, so theirs falls later.
const FAR_FROM_VERDICT: f32 = 3000.0;
const TITLE_FAR_FROM_VERDICT: f32 = 30_000.0;
const FAR_FROM_END: f32 = 25_000.0;

/// A weight begins to fall after this many rows of its sign, counted from the first and from the last.
const FIRST_OF_A_SIGN: f32 = 3.0;
const LAST_OF_A_SIGN: f32 = 2.0;

/// And this far into its kind, or in a kind of this size.
const DEEP_IN_A_KIND: f32 = 4.0;
const LARGE_KIND: f32 = 10.0;

/// A failure's name and its first error are worth this many times what their weight alone would make them.
const OUTCOME: f32 = 4.0;

/// The weights of the first and of the last row, in a run that failed and in any other.
const ENDS_OF_FAILURE: (f32, f32) = (0.5, 12.0);
const ENDS: (f32, f32) = (2.0, 2.5);

/// The weight of a sign, and the shares of it that pull upwards and downwards.
const fn force(sign: Sign) -> (f32, f32, f32) {
    match sign {
        Sign::Step | Sign::Fresh | Sign::Calm => (0.25, 0.0, 0.0),
        Sign::Doubt => (0.5, 0.0, 0.0),
        Sign::Mention => (1.5, 0.4, 1.25),
        Sign::Error => (12.0, 0.4, 1.25),
        Sign::Title => (24.0, 0.25, 1.25),
        Sign::Totals => (8.0, 1.0, 0.5),
        Sign::Status => (12.0, 1.0, 0.15),
    }
}

/// What a row with this sign is worth if nothing lessens it.
pub(super) const fn at_best(sign: Sign) -> f32 {
    force(sign).0 / NEAR
}

/// What is known of a row.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub sign: Sign,
    /// Its length, or 0 if a compressor has folded it.
    pub bytes: u16,
    pub kin: Kin,
    pub is_indented: bool,
}

impl Row {
    /// How many of its kind stand on the side that has fewer.
    fn depth(self) -> f32 {
        self.kin.before.min(self.kin.after) as f32
    }

    /// How much it says that others of its kind do not, up to 1.
    fn news(self) -> f32 {
        NEW_OF_A_KIND / self.depth().max(NEW_OF_A_KIND)
    }

    /// The same for a reader who comes from a row with this much `news`. A few familiar rows between others read as
    /// part of them, and a hole in their place would save little.
    fn news_after(self, news: f32) -> f32 {
        if self.bytes == 0 { news } else { self.news().max(news * NEWS_LASTS / (NEWS_LASTS + self.length())) }
    }

    /// The distance across a run of folded rows, which the last of them bears.
    fn fold_beside(self, below: Option<&Row>) -> f32 {
        if self.sign == Sign::Calm && self.bytes == 0 && below.is_some_and(|below| below.bytes > 0) {
            FOLD
        } else {
            0.0
        }
    }

    fn length(self) -> f32 {
        f32::from(self.bytes).min(MAX_LENGTH)
    }
}

/// The worth of each row, which is more than 0.
pub(super) fn of(rows: &[Row], exited_badly: bool) -> Vec<f32> {
    // Behind a pipe, a run that failed exits with 0.
    let failed = exited_badly || rows.iter().any(|row| row.sign >= Sign::Totals);
    let (start, end) = if failed { ENDS_OF_FAILURE } else { ENDS };
    let mut weights = weights(rows, failed);
    let mut worth: Vec<f32> = weights.iter().map(|weight| weight / NEAR).collect();
    lift_outcomes(rows, &mut weights, &mut worth);

    let (mut upwards, mut news) = (Pulls::of(end), 1.0);
    for (at, row) in rows.iter().enumerate().rev() {
        news = row.news_after(news);
        worth[at] = worth[at].max(upwards.strongest() * news.sqrt());
        let border = match row.sign {
            Sign::Step => STEP_ABOVE,
            Sign::Fresh if rows.get(at + 1).is_none_or(|below| below.sign != Sign::Fresh) => PASSES_ABOVE,
            _ => row.fold_beside(rows.get(at + 1)),
        };
        upwards.advance(row.length() * news + border);
        upwards.add(weights[at] * force(row.sign).1);
    }

    let (mut downwards, mut news) = (Pulls::of(start), 1.0);
    for (at, row) in rows.iter().enumerate() {
        news = row.news_after(news);
        downwards.advance(if row.sign < Sign::Calm { BORDER_BELOW } else { row.fold_beside(rows.get(at + 1)) });
        worth[at] = worth[at].max(downwards.strongest() * news.sqrt());
        downwards.advance(row.length() * if row.is_indented { CONTINUED } else { 1.0 });
        downwards.add(weights[at] * force(row.sign).2);
    }
    worth
}

fn weights(rows: &[Row], failed: bool) -> Vec<f32> {
    let (mut above, mut below) = ([0.0f32; Sign::COUNT], [0.0f32; Sign::COUNT]);
    rows.iter().for_each(|row| above[row.sign as usize] += row.news());
    let (mut to_verdict, mut to_end) = (0.0, 0.0);
    let mut weights = vec![0.0; rows.len()];
    for (weight, row) in weights.iter_mut().zip(rows).rev() {
        let Row { sign, kin, .. } = *row;
        let (above, below) = (&mut above[sign as usize], &mut below[sign as usize]);
        *above -= row.news();
        let place = (above.max(0.0) / FIRST_OF_A_SIGN).min(*below / LAST_OF_A_SIGN);
        let crowd = if sign >= Sign::Mention { 1.0 + place } else { 1.0 };
        *below += row.news();

        if sign >= Sign::Totals {
            to_verdict = 0.0;
        }
        let reach = if sign == Sign::Title { TITLE_FAR_FROM_VERDICT } else { FAR_FROM_VERDICT };
        let far = if failed { (1.0 + to_verdict / reach) * f32::sqrt(1.0 + to_end / FAR_FROM_END) } else { 1.0 };
        to_verdict += row.length() * row.news();
        to_end += row.length() * row.news();

        let common = (1.0 + row.depth() / DEEP_IN_A_KIND) * (1.0 + (kin.before + kin.after) as f32 / LARGE_KIND).sqrt();
        *weight = force(sign).0 / (common * (crowd * far).sqrt());
    }
    weights
}

/// A failure's name and the first error under it say what went wrong, and so come before the rest of any report.
fn lift_outcomes(rows: &[Row], weights: &mut [f32], worth: &mut [f32]) {
    let mut title = None;
    for (at, row) in rows.iter().enumerate() {
        match row.sign {
            Sign::Title => {
                worth[at] *= OUTCOME;
                title = Some(at);
            }
            Sign::Error => {
                let Some(title) = title.take() else { continue };
                (weights[at], worth[at]) = (weights[at].max(weights[title]), worth[at].max(worth[title]));
            }
            Sign::Fresh => title = None,
            Sign::Step | Sign::Totals | Sign::Status if !row.is_indented => title = None,
            _ => {}
        }
    }
}

/// The pulls that may yet be the strongest, as weights and distances. The heavier one is the farther.
struct Pulls(Vec<(f32, f32)>);

impl Pulls {
    const MAX: usize = 8;

    fn of(weight: f32) -> Self {
        Self(vec![(weight, NEAR)])
    }

    fn add(&mut self, weight: f32) {
        if weight > 0.0 && weight / NEAR > self.strongest() {
            self.0.retain(|&(old, _)| old > weight);
            self.0.truncate(Self::MAX - 1);
            self.0.push((weight, NEAR));
        }
    }

    fn advance(&mut self, bytes: f32) {
        self.0.iter_mut().for_each(|(_, distance)| *distance += bytes);
    }

    fn strongest(&self) -> f32 {
        self.0.iter().map(|(weight, distance)| weight / distance).fold(0.0, f32::max)
    }
}
