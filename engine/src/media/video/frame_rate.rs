//! The frame rate that timestamps stand for. Many files declare none, or a misleading one such as 1,000.

/// The most that rounding to a container's time base moves a timestamp, in seconds. QuickTime counts in 1/600.
pub(super) const MAX_ROUNDING: f64 = 0.002;
/// The rates that cameras and screens have.
const STANDARD_RATES: [f64; 11] =
    [12.0, 15.0, 24e3 / 1001.0, 24.0, 25.0, 30e3 / 1001.0, 30.0, 50.0, 60e3 / 1001.0, 60.0, 120.0];
/// For a video of one frame, about which ffmpeg has no guess.
const DEFAULT_FPS: f64 = 25.0;
/// Jitter averages out over this many intervals.
const MAX_WINDOW_LENGTH: usize = 8;

/// Returns `guessed_fps` if `frame_times` agree with it, or else a standard rate that they agree with, or their own.
///
/// `rounding` is the error of each time, in seconds.
pub(super) fn estimate_fps(frame_times: &[f64], guessed_fps: Option<f64>, rounding: f64) -> f64 {
    // Matroska stores a frame's duration in nanoseconds, which turns 60000/1001 into 19001/317.
    let restore_standard = |fps: f64| STANDARD_RATES.into_iter().find(|rate| (fps / rate - 1.0).abs() < 1e-5);
    let guessed_fps = guessed_fps.map(|fps| restore_standard(fps).unwrap_or(fps));
    let Some((interval, span)) = measure_interval(frame_times) else { return guessed_fps.unwrap_or(DEFAULT_FPS) };
    let measure_error = |fps: f64| (fps * interval - 1.0).abs();
    let standard_fps = STANDARD_RATES.into_iter().min_by(|&a, &b| measure_error(a).total_cmp(&measure_error(b)));
    let tolerance = 0.01 + rounding / span;
    let mut candidates = guessed_fps.into_iter().chain(standard_fps);
    candidates.find(|&fps| measure_error(fps) < tolerance).unwrap_or(interval.recip())
}

/// The mean interval in the fastest sustained part of `frame_times`, and the time that such intervals span.
fn measure_interval(frame_times: &[f64]) -> Option<(f64, f64)> {
    let intervals = frame_times.windows(2).map(|pair| pair[1] - pair[0]);
    let intervals: Vec<f64> = intervals.filter(|&interval| interval > MAX_ROUNDING).collect();
    let window_length = (intervals.len() / 4).clamp(1, MAX_WINDOW_LENGTH);
    let windows = intervals.windows(window_length);
    let mut means: Vec<f64> = windows.map(|window| window.iter().sum::<f64>() / window_length as f64).collect();
    means.sort_by(f64::total_cmp);
    let mut mean = *means.get(means.len() / 20)?;
    let mut span = mean;
    // The gaps that dropped frames leave are not counted.
    for _ in 0..2 {
        let near: Vec<f64> =
            intervals.iter().copied().filter(|interval| (interval / mean - 1.0).abs() < 0.75).collect();
        if !near.is_empty() {
            span = near.iter().sum();
            mean = span / near.len() as f64;
        }
    }
    Some((mean, span))
}
