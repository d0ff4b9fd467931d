//! The figures of a row, and their statistics.

#[derive(Default)]
pub struct Samples(Vec<Series>);

struct Series {
    contender: String,
    metric: String,
    values: Vec<f64>,
}

/// A median, and the quartiles around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Samples {
    pub fn add(&mut self, contender: &str, metric: &str, value: f64) {
        match self.0.iter_mut().find(|s| s.contender == contender && s.metric == metric) {
            Some(series) => series.values.push(value),
            None => self.0.push(Series {
                contender: contender.into(),
                metric: metric.into(),
                values: vec![value],
            }),
        }
    }

    /// Of each contender that has this metric.
    pub fn summaries(&self, metric: &str) -> impl Iterator<Item = (&str, Summary)> {
        let all = self.0.iter().filter(move |series| series.metric == metric);
        all.map(|series| (series.contender.as_str(), series.summary()))
    }

    pub fn summary(&self, contender: &str, metric: &str) -> Option<Summary> {
        self.summaries(metric).find(|(name, _)| *name == contender).map(|(_, summary)| summary)
    }
}

impl Series {
    fn summary(&self) -> Summary {
        let mut values = self.values.clone();
        values.sort_by(f64::total_cmp);
        let quantile = |fraction: f64| {
            let place = fraction * (values.len() - 1) as f64;
            let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
            below + (above - below) * place.fract()
        };
        Summary { low: quantile(0.25), median: quantile(0.5), high: quantile(0.75) }
    }
}

#[test]
fn quartiles_are_interpolated() {
    let mut samples = Samples::default();
    for value in [40.0, 10.0, 1000.0, 20.0] {
        samples.add("a", "ns", value);
    }
    assert_eq!(samples.summary("a", "ns"), Some(Summary { low: 17.5, median: 30.0, high: 280.0 }));
    assert_eq!(samples.summary("b", "ns"), None);
}
