use super::{LANGUAGES, Language, Role, pairings};
use crate::{Play, Scene};

/// Announces a job at each of these values of x.
fn manager(places: &[i32]) -> [String; 3] {
    let listed = |separator| places.iter().map(i32::to_string).collect::<Vec<_>>().join(separator);
    let lua = format!(
        "for _, x in ipairs({{ {} }}) do library.announce({{ 'job', x }}, {{ seconds = 20, on_end = function(result)
          report(result.status, x, result.why or result.partner) end }}) end",
        listed(", ")
    );
    let rules = format!(
        "(defrule announce => (foreach ?x (create$ {}) (assert (contract-net.announce (term job ?x) (seconds 20)))))
        (defrule show (contract-net.result (new TRUE) (term job ?x) (status ?status) (why ?why) (partner ?who))
          => (report ?status ?x (if (eq ?why nil) then ?who else ?why)))",
        listed(" ")
    );
    let agentspeak = format!(
        "!start. +!start <- for (.member(X, [{}])) {{ !!manage(X) }}.
        +!manage(X) <- !contract_net_announce(job(X), [seconds(20)], Result); !show(X, Result).
        +!show(X, done(Who, _)) <- !report(done(X, Who)).
        +!show(X, failed(no_bids, _)) <- !report(failed(X, 'no-bids')).
        +!show(X, failed(Why, _)) <- !report(failed(X, Why)).",
        listed(", ")
    );
    [lua, rules, agentspeak]
}

/// It bids its distance, and works until the time is a multiple of 4 s. It refuses job 99, and fails at job 13.
const BIDDER: Role = Role {
    library: "contract_net",
    lua: "library.bidder({
        cost = function(call, know) return call.term[2] ~= 99 and math.abs(call.term[2] - math.round(know.self.x)) or nil end,
        work = function(job, know)
          if job.is_new then report('begins', job.term[2]) end
          if job.term[2] == 13 then return 'failure', { 'unlucky' } end
          if math.floor(know.time) % 4 == 3 then return 'inform' end
        end })",
    rules: "(defrule bid (contract-net.call (term job ?x&~99)) (self (x ?here))
        => (assert (contract-net.bid (term job ?x) (cost (abs (- ?x ?here))))))
      (defrule begin (contract-net.job (new TRUE) (term job ?x)) => (report begins ?x))
      (defrule fail (contract-net.job (term job 13)) => (assert (contract-net.reply (act failure) (answer unlucky))))
      (defrule finish (contract-net.job (term job ~13)) (time (seconds ?now&:(= (mod ?now 4) 3)))
        => (assert (contract-net.reply (act inform))))",
    agentspeak: "contract_net_cost(job(X), math.abs(X - math.round(Here))) :- X \\== 99 & self(_)[x(Here)].
      +!contract_net_work(job(13), _) <- !report(begins(13)); .fail(why(unlucky)).
      +!contract_net_work(job(X), _) <- !report(begins(X)); .wait(time(Now) & Now div 1 mod 4 == 3).",
};

fn net(loss: f32, places: &[i32], managers: Language, bidders: Language) -> Scene {
    let [lua, rules, agentspeak] = manager(places);
    let scene = Scene::with_loss(loss).playing(
        "boss",
        -9.0,
        &Role { library: "contract_net", lua: &lua, rules: &rules, agentspeak: &agentspeak },
        managers,
    );
    scene.playing("ada", 0.0, &BIDDER, bidders).playing("bob", 10.0, &BIDDER, bidders)
}

fn begun(play: &Play) -> Vec<String> {
    let mut begun = [play.reports("ada"), play.reports("bob")].concat();
    begun.sort();
    begun
}

#[test]
fn a_job_goes_to_the_nearest_free_bidder_with_the_same_messages_in_every_pairing() {
    for (manager, bidder) in pairings() {
        let mut play = net(0.0, &[8, 9], manager, bidder).start();
        assert_eq!(play.await_reports("boss", 2, 5).sorted_reports("boss"), ["done(8, bob)", "done(9, ada)"]);
        let expected = "boss cfp all job(8); ada propose boss cost(8); bob propose boss cost(2); \
            boss reject-proposal ada job(8); boss accept-proposal bob job(8); boss cfp all job(9); ada propose boss cost(9); \
            bob refuse boss job(9); boss accept-proposal ada job(9); ada inform boss job(9); bob inform boss job(8)";
        assert_eq!(play.transcript("fipa-contract-net").join("; "), expected, "{manager:?} {bidder:?}");
    }
}

#[test]
fn a_manager_in_agentspeak_allots_jobs_among_bidders_in_lua_and_in_rules() {
    let [lua, rules, agentspeak] = manager(&[9, 1]);
    let role = Role { library: "contract_net", lua: &lua, rules: &rules, agentspeak: &agentspeak };
    let scene = Scene::with_loss(0.0).playing("boss", -9.0, &role, Language::AgentSpeak);
    let mut play =
        scene.playing("ada", 0.0, &BIDDER, Language::Lua).playing("bob", 10.0, &BIDDER, Language::Rules).start();
    assert_eq!(play.await_reports("boss", 2, 5).sorted_reports("boss"), ["done(1, ada)", "done(9, bob)"]);
}

#[test]
fn a_job_that_fails_or_that_nobody_wants_is_reported_and_holds_up_no_other() {
    for language in LANGUAGES {
        let mut play = net(0.0, &[99, 13, 1], language, language).start();
        let reports = play.await_reports("boss", 3, 23).reports("boss");
        assert_eq!(reports, ["failed(13, failure)", "done(1, ada)", "failed(99, no-bids)"], "{language:?}");
    }
}

#[test]
fn the_job_of_a_dead_winner_is_reported_and_given_to_nobody_else() {
    for language in LANGUAGES {
        let mut play = net(0.0, &[8, 1, 9], language, language).aiming_at(10.0).start();
        play.wait(1.0).kill("bob").await_reports("boss", 3, 22);
        assert_eq!(play.sorted_reports("boss"), ["done(1, ada)", "done(9, ada)", "failed(8, silence)"], "{language:?}");
        assert_eq!(begun(&play), ["begins(1)", "begins(8)", "begins(9)"]);
    }
}

#[test]
fn however_much_is_lost_every_job_is_reported_once_and_none_is_begun_twice() {
    let mut busy_failures = 0;
    for ((manager, bidder), seed) in pairings().cycle().zip(1..=27) {
        let mut play = net(0.4, &[1, 2, 3, 4, 5], manager, bidder).start_with_seed(seed);
        let reports = play.await_reports("boss", 5, 80).reports("boss");
        for job in 1..=5 {
            let own: Vec<_> = reports.iter().filter(|report| report.contains(&format!("({job},"))).collect();
            let times = begun(&play).iter().filter(|report| **report == format!("begins({job})")).count();
            assert!(own.len() == 1 && times <= 1, "seed {seed}, job {job}: {own:?}, begun {times} times");
            assert!(own[0].starts_with("failed") || times == 1, "seed {seed}: {own:?}");
        }
        busy_failures += play.messages_with("'busy'").len();
    }
    assert!(busy_failures > 0, "no seed awarded a job to a bidder that had become busy");
}

#[test]
fn a_guest_with_no_library_can_bid() {
    for language in LANGUAGES {
        let [lua, rules, agentspeak] = manager(&[1]);
        let role = Role { library: "contract_net", lua: &lua, rules: &rules, agentspeak: &agentspeak };
        let mut play = Scene::with_loss(0.0).playing("boss", 0.0, &role, language).start();
        play.wait(2.0).guest_says("propose", "boss", "boss-1", "bid", Some(4.0)).wait(3.0);
        assert_eq!(play.guest_says("tell", "boss", "boss-1", "ok", None).reports("boss"), ["done(1, guest)"]);
    }
}
