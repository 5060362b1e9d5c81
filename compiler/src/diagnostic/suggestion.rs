//! Suggestions for misspelled names.

/// These two bound the work on very long names and very large graphs.
const MAX_COMPARED_LENGTH: usize = 64;
const MAX_CANDIDATE_COUNT: usize = 2000;

/// The similarity, from 0 to 1, from which a name is suggested.
const MIN_SIMILARITY: f64 = 0.5;
/// The least similarity of two names of which one contains the other.
const SUBSTRING_SIMILARITY: f64 = 0.55;
const MIN_SUBSTRING_LENGTH: usize = 3;
const MAX_LISTED_NAME_COUNT: usize = 20;

/// Returns "did you mean" with the name closest to `typed_name`, or else all of `valid_names` if they are few.
pub(crate) fn suggest_name<'a>(typed_name: &str, valid_names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<&str> = valid_names.into_iter().take(MAX_CANDIDATE_COUNT).collect();
    let typed_name = normalize_name(typed_name);
    let (similarity, closest_name) = candidates
        .iter()
        .map(|name| (compute_similarity(&typed_name, &normalize_name(name)), name))
        .max_by(|(left, _), (right, _)| left.total_cmp(right))?;
    if similarity >= MIN_SIMILARITY {
        Some(format!("did you mean `{closest_name}`?"))
    } else if candidates.len() <= MAX_LISTED_NAME_COUNT {
        Some(format!("choose from `{}`", candidates.join("`, `")))
    } else {
        None
    }
}

fn normalize_name(name: &str) -> String {
    name.chars().take(MAX_COMPARED_LENGTH).flat_map(char::to_lowercase).collect()
}

fn compute_similarity(left: &str, right: &str) -> f64 {
    let similarity = strsim::normalized_damerau_levenshtein(left, right);
    let is_long_enough = left.len().min(right.len()) >= MIN_SUBSTRING_LENGTH;
    if is_long_enough && (left.contains(right) || right.contains(left)) {
        similarity.max(SUBSTRING_SIMILARITY)
    } else {
        similarity
    }
}
