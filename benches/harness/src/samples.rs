//! The figures of a row, and their statistics.

use std::collections::HashMap;

#[derive(Default)]
pub struct Samples(HashMap<(String, String), Vec<f64>>);

/// A median, and the quartiles around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Samples {
    pub fn add(&mut self, contender: &str, metric: String, value: f64) {
        self.0.entry((contender.to_owned(), metric)).or_default().push(value);
    }

    pub fn summary(&self, contender: &str, metric: &str) -> Option<Summary> {
        let mut values = self.0.get(&(contender.to_owned(), metric.to_owned()))?.clone();
        values.sort_by(f64::total_cmp);
        let quantile = |fraction: f64| {
            let place = fraction * (values.len() - 1) as f64;
            let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
            below + (above - below) * place.fract()
        };
        Some(Summary { low: quantile(0.25), median: quantile(0.5), high: quantile(0.75) })
    }
}

#[test]
fn quartiles_are_interpolated() {
    let mut samples = Samples::default();
    for value in [40.0, 10.0, 1000.0, 20.0] {
        samples.add("a", "ns".into(), value);
    }
    assert_eq!(samples.summary("a", "ns"), Some(Summary { low: 17.5, median: 30.0, high: 280.0 }));
    assert_eq!(samples.summary("b", "ns"), None);
}
