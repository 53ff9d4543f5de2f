use binlogscope_simulate::replication::{Trend, TrendRecorder};

#[test]
fn a_long_trend_keeps_its_peak_and_mean_in_few_points() {
    let mut recorder = TrendRecorder::new();
    for transaction in 0..100_000 {
        recorder.record(transaction, transaction * 1000, if transaction == 77_777 { 100_010 } else { 10 });
    }
    let trend = recorder.finish();
    assert!((300..=600).contains(&trend.points.len()));
    assert!(trend.points.is_sorted_by(|earlier, later| earlier.time < later.time));
    assert_eq!((trend.max, trend.max_transaction, trend.mean), (100_010, Some(77_777), 11.0));
    assert_eq!(trend.points.iter().filter(|point| point.max > 10).count(), 1);
}

#[test]
fn a_stray_time_costs_no_resolution() {
    let mut recorder = TrendRecorder::new();
    recorder.record(0, 0, 1);
    for transaction in 1..=100 {
        recorder.record(transaction, 1_700_000_000_000_000 + transaction, 1);
    }
    recorder.record(101, 5, 9);
    let points = recorder.finish().points;
    assert_eq!(points.len(), 101);
    assert_eq!((points[100].max, points[100].transaction), (9, 101));
}

#[test]
fn no_values_give_an_empty_trend() {
    assert_eq!(TrendRecorder::new().finish(), Trend::default());
}
