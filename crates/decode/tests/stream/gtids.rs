use std::collections::BTreeSet;

use binlogscope_decode::{Gtid, GtidSet, GtidSource};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const UUID: &str = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

#[test]
fn sets_are_read_as_they_are_pasted() {
    let expected = format!("{UUID}:1-5:9:tag:2,4e11fa47-71ca-11e1-9e33-c80aa9429562:1");
    let second = "4E11FA47-71CA-11E1-9E33-C80AA9429562:1";
    for text in [
        expected.clone(),
        format!("'{second},\r\n{}:9:1-3:4-5:TAG:2'\n", UUID.to_uppercase()),
        format!("{UUID}:tag:2,\\n{UUID} : 1 - 5 : 9,{second},"),
    ] {
        assert_eq!(text.parse::<GtidSet>().unwrap().to_string(), expected);
    }
    for text in ["7", "0-1", "uuid:1", &format!("{UUID}:5-1"), &format!("{UUID}:1 5"), &format!("{UUID}::1")]
    {
        assert!(text.parse::<GtidSet>().is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_set_behaves_as_the_list_of_its_gtids(runs in prop::collection::vec((any::<bool>(), 0..2u32, 0..60u64, 0..9u64), 0..20)) {
        let (mut sets, mut lists) = ([GtidSet::default(), GtidSet::default()], [BTreeSet::new(), BTreeSet::new()]);
        for (side, domain, first, more) in runs {
            let source = GtidSource::MariaDb { domain, server_id: 1 };
            sets[usize::from(side)].insert(source, first..=first + more);
            lists[usize::from(side)].extend((first..=first + more).map(|number| Gtid { source, number }));
        }
        let rest = sets[0].difference(&sets[1]);
        let listed = rest.runs().flat_map(|(source, run)| run.map(move |number| Gtid { source, number }));
        prop_assert!(listed.eq(lists[0].difference(&lists[1]).copied()));
        prop_assert!(lists[0].iter().all(|&gtid| rest.contains(gtid) != lists[1].contains(&gtid)));
        prop_assert_eq!(sets[0].count(), lists[0].len() as u64);
        prop_assert_eq!(rest.to_string().parse(), Ok(rest));
    }
}
