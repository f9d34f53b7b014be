use muss_protocol::Random;

use super::{LANGUAGES, Language, Role, pairings};
use crate::Scene;

const STEP: f64 = 5.0;

/// An English auction rises from 10, and a Dutch one falls from 100 to 10. Bidder 0 stands at x = 3.
fn auction(kind: &str, limits: &[f64], loss: f32, auctioneer: Language, bidders: Language) -> Scene {
    let options = if kind == "english" { "start = 10" } else { "start = 100, reserve = 10" };
    let start = if kind == "english" { 10 } else { 100 };
    let seller = Role {
        library: "auction",
        lua: &format!(
            "library.{kind}('sword', {{ {options}, step = {STEP}, on_end = function(sale)
              report(sale.why or sale.winner, sale.price) end }})"
        ),
        rules: &format!(
            "(deffacts lots (auction.sell (kind {kind}) (item sword) (start {start}) (step {STEP}) (reserve 10)))
            (defrule show (auction.result (new TRUE) (why ?why) (winner ?who) (price ?price))
              => (report (if (eq ?why nil) then ?who else ?why) (if (eq ?price nil) then (create$) else ?price)))"
        ),
        agentspeak: &format!(
            "!sell. +!sell <- !auction_{kind}(sword, [start({start}), step({STEP}), reserve(10)], Result);
              if (Result = done(Who, Price)) {{ !report(Who, [Price]) }} elif (Result = failed(Why, _)) {{ !report(Why, []) }}."
        ),
    };
    let mut scene = Scene::with_loss(loss).playing("seller", 0.0, &seller, auctioneer);
    for (index, limit) in limits.iter().enumerate() {
        let bidder = Role {
            library: "auction",
            lua: &format!(
                "local bidder = library.bidder(function() return {limit} end)
                each = function() local lot = table.remove(bidder.won) if lot then report('pays', lot.price) end end"
            ),
            rules: &format!(
                "(deffacts wishes (auction.limit (item sword) (price {limit})))
                (defrule pay (auction.won (price ?price)) => (report pays ?price))"
            ),
            agentspeak: &format!("auction_limit(sword, {limit}). +auction_won(sword, Price) <- !report(pays(Price))."),
        };
        scene = scene.playing(&format!("b{index}"), 3.0 + 2.0 * index as f32, &bidder, bidders);
    }
    scene
}

/// Three private values from 20 to 100, in no order. Closer than two steps, they could be a tie.
fn private_values(seed: u64) -> Vec<f64> {
    let mut random = Random::new(seed);
    let mut values: Vec<f64> = Vec::new();
    while values.len() < 3 {
        let value = f64::from(random.between(20.0, 100.0)).round();
        if values.iter().all(|other| (other - value).abs() >= 2.0 * STEP) {
            values.push(value);
        }
    }
    values
}

/// The bidder with the highest value wins. In an English auction it pays the first price above the second value. In a
/// Dutch one it pays the first price that is within its bid, which in equilibrium is (n - 1) / n of its value.
fn check_theory(kind: &str, loss: f32, first_seed: u64) {
    for ((auctioneer, bidders), seed) in pairings().zip(first_seed..) {
        let values = private_values(seed);
        let mut ranked: Vec<_> = (0..values.len()).collect();
        ranked.sort_by(|&one, &other| values[other].total_cmp(&values[one]));
        let share = if kind == "english" { 1.0 } else { 2.0 / 3.0 };
        let limits: Vec<_> = values.iter().map(|value| value * share).collect();
        let steps = if kind == "english" { values[ranked[1]] / STEP + 1.0 } else { limits[ranked[0]] / STEP };
        let price = steps.floor() * STEP;

        let mut play = auction(kind, &limits, loss, auctioneer, bidders).start_with_seed(seed);
        let case = format!("{auctioneer:?} sells to {bidders:?}, with the values {values:?}");
        assert_eq!(
            play.await_reports("seller", 1, 100).reports("seller"),
            [format!("b{}({price})", ranked[0])],
            "{case}"
        );
        let payments: Vec<_> = ranked.iter().map(|index| play.reports(&format!("b{index}"))).collect();
        assert_eq!(payments, [vec![format!("pays({price})")], vec![], vec![]], "{case}");
    }
}

#[test]
fn an_english_auction_ends_as_theory_says() {
    check_theory("english", 0.0, 1);
    check_theory("english", 0.2, 5);
}

#[test]
fn a_dutch_auction_ends_as_theory_says() {
    check_theory("dutch", 0.0, 1);
    check_theory("dutch", 0.2, 5);
}

#[test]
fn every_pairing_speaks_the_same_messages() {
    let english = "seller cfp all lot(sword, 10); b0 propose seller lot(sword, 10); b1 propose seller lot(sword, 10); \
        seller cfp all lot(sword, 15); b0 refuse seller lot(sword, 15); b1 propose seller lot(sword, 15); \
        seller accept-proposal b1 lot(sword, 15); b1 inform seller lot(sword, 15); seller inform all sold(sword, b1, 15)";
    let dutch = "seller cfp all lot(sword, 100); b0 refuse seller lot(sword, 100); b1 refuse seller lot(sword, 100); \
        seller cfp all lot(sword, 95); b0 propose seller lot(sword, 95); b1 propose seller lot(sword, 95); \
        seller reject-proposal b1 lot(sword, 95); seller accept-proposal b0 lot(sword, 95); \
        b0 inform seller lot(sword, 95); seller inform all sold(sword, b0, 95)";
    for (auctioneer, bidders) in pairings() {
        for (kind, limits, expected) in [("english", [12.0, 50.0], english), ("dutch", [96.0, 97.0], dutch)] {
            let mut play = auction(kind, &limits, 0.0, auctioneer, bidders).start();
            let transcript = play.wait(2.0).transcript(&format!("fipa-auction-{kind}"));
            assert_eq!(transcript.join("; "), expected, "{auctioneer:?} {bidders:?}");
        }
    }
}

#[test]
fn a_tie_no_bid_and_a_dead_bidder_all_end_an_auction() {
    for language in LANGUAGES {
        for (kind, limits, result) in
            [("english", [21.0, 22.0], "b0(20)"), ("english", [1.0, 2.0], "no-bids"), ("dutch", [1.0, 9.0], "no-bids")]
        {
            let mut play = auction(kind, &limits, 0.0, language, language).start();
            assert_eq!(play.await_reports("seller", 1, 10).reports("seller"), [result], "{language:?} {kind}");
        }
        let mut play = auction("dutch", &[40.0, 30.0], 0.0, language, language).aiming_at(3.0).start();
        assert_eq!(play.wait(0.5).kill("b0").await_reports("seller", 1, 20).reports("seller"), ["b1(30)"]);
    }
}
