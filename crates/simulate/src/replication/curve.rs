/// The points of a curve, with the caller's own choice among them.
pub(super) fn curve_through(points: &[u32], chosen: u32) -> Vec<u32> {
    let mut points = points.to_vec();
    if let Err(place) = points.binary_search(&chosen) {
        points.insert(place, chosen);
    }
    points
}

/// A quotient that is zero, and so still valid JSON, when there is nothing to divide by.
pub(super) fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 { numerator / denominator } else { 0.0 }
}
