//! pyGOMAS's rules, beliefs and actions, as a team's plans meet them.

use serde_json::json;

use super::{IMPORT, Match, course};
use crate::support::{Folder, agent};

/// A troop's side, name, rank and plans.
type Troop<'a> = (&'a str, &'a str, &'a str, &'a str);

fn import(troops: &[Troop]) -> Folder {
    let side = |wanted| -> Vec<_> {
        let own = troops.iter().filter(|(side, ..)| *side == wanted);
        own.map(|(_, name, rank, _)| json!({ "name": name, "rank": rank, "asl": format!("{name}.asl") })).collect()
    };
    let folder = course(json!({ "allied": side("allied"), "axis": side("axis") }).to_string());
    let folder = troops.iter().fold(folder, |folder, (_, name, _, plans)| folder.with(&format!("{name}.asl"), plans));
    folder.run(IMPORT).ok();
    folder
}

fn play(seconds: u32, troops: &[Troop]) -> Match {
    Match::play(&import(troops), &format!("course --set time={seconds}"))
}

#[test]
fn a_soldier_starts_with_pygomass_beliefs_and_none_of_ours() {
    let plans = "threshold_ammo(20).
        +flag(F) : name(N) & team(T) & class(C) & base(B) & health(H)[source(percept)] & ammo(A) <-
          .findall(Low, threshold_ammo(Low), Lows);
          .print(N, T, C, B, H, A, Lows, F);
          if (heading(_) | time(_) | zone(_) | leader) { .print(more) }.";
    let played = play(1, &[("axis", "ops", "BDIFieldOp", plans)]);
    assert_eq!(played.printed("ops_0"), ["ops_0 200 4 [68, 0, 12] 100 100 [50] [56, 0, 32]"]);
}

#[test]
fn an_ally_walks_round_a_wall_at_three_units_a_second_and_wins_by_bringing_the_flag_home() {
    let plans = "+flag(Flag) <- .goto([30, 0, 30]).
        +target_reached([30, 0, 30]) : flag(Flag) <- +left(system.time); .goto([41, 0, 30]); .goto([36, 0, 30]).
        +target_reached([41, 0, 30]) : left(Then) & flag(Flag) & position(Here) <-
          .print(Here, math.round((system.time - Then) / 1000));
          .goto(Flag).
        +flag_taken : base(Home) <- .goto(Home).";
    let played = play(90, &[("allied", "runner", "BDISoldier", plans)]);
    // The way round is 16 units north, 11 east and 16 south.
    assert_eq!(played.printed("runner_0"), [".goto: nobody can walk to [36, 0, 30]", "[41, 0, 30] 14"]);
    assert_eq!(
        [&played.summary["winner"], &played.summary["reason"]],
        ["allied", "runner_0 has brought the flag home"]
    );
}

#[test]
fn soldiers_share_a_place_and_the_axis_leaves_the_flag_and_wins_on_time() {
    let plans = "+flag(Flag) <- .goto(Flag). +target_reached(_) : position(Here) <- .print(Here).";
    let played = play(12, &[("axis", "one", "BDISoldier", plans), ("axis", "two", "BDIMedic", plans)]);
    assert_eq!([played.printed("one_0"), played.printed("two_0")], [["[56, 0, 32]"]; 2]);
    assert_eq!([&played.summary["winner"], &played.summary["reason"]], ["axis", "the time is up"]);
    assert_eq!(played.total("flags_taken"), 0.0);
}

/// Goes to a place, and does this when everyone has had the time to reach theirs.
fn at(x: u32, z: u32, then: &str) -> String {
    format!("+flag(_) <- .goto([{x}, 0, {z}]); .wait(25000); {then}.\n")
}

#[test]
fn sight_is_a_radian_to_each_side_and_stops_at_walls() {
    let watcher = at(
        44,
        44,
        ".abolish(friends_in_fov(_, _, _, _, _, _)); .look_at([44, 0, 50]); .wait(200); +watching;
         .abolish(friends_in_fov(_, _, _, _, _, _));
         .look_at([20, 0, 44]); .wait(200); .print(west); .turn(2.1); .wait(200); .print(nearly); .turn(0.1)",
    ) + "+friends_in_fov(_, Class, Angle, Far, Health, Place) : watching <-
           .print(Class, math.round(100 * Angle), Far, Health, Place).
         +enemies_in_fov(_, _, _, _, _, _) : watching <- .print(enemy).";
    let troops = [
        ("axis", "watcher", "BDISoldier", &*watcher),
        ("axis", "east", "BDIMedic", &at(70, 44, "true")),
        ("allied", "hidden", "BDISoldier", &at(20, 44, "true")),
    ];
    assert_eq!(play(27, &troops).printed("watcher_0"), ["west", "nearly", "2 94 26 100 [70, 0, 44]"]);
}

#[test]
fn a_shot_is_one_round_and_hits_the_nearest_on_its_line_nine_times_in_ten() {
    let shooter = at(44, 12, "for (.range(120, _)) { .shoot(3, [70, 0, 12]) }");
    let troops = [
        ("axis", "shooter", "BDIMedic", &*shooter),
        ("axis", "friend", "BDISoldier", &at(55, 13, "true")),
        ("allied", "target", "BDISoldier", &at(70, 12, "true")),
    ];
    let played = play(27, &troops);
    let hits = played.total("friend_hits");
    assert!(played.total("rounds_fired") == 100.0 && (80.0..99.0).contains(&hits), "{hits}");
    let health = ["friend_0", "target_0"].map(|name| agent(&played.summary, name)["health"].as_f64());
    assert_eq!(health, [Some(100.0 - hits), Some(100.0)]);
}

#[test]
fn the_dead_drop_the_flag_and_the_axis_wins_when_no_ally_lives() {
    let guard = at(70, 32, "+armed; .look_at([56, 0, 32])")
        + "+enemies_in_fov(_, _, _, _, _, _) : armed & not fired <-
             +fired;
             for (.range(70, _)) { .shoot(1, [56, 0, 32]) }.
           +packs_in_fov(_, Class, _, _, Health, Place) : fired <- .print(Class, Health, Place).";
    let carrier = at(56, 32, "true");
    let troops = [("axis", "guard", "BDISoldier", &*guard), ("allied", "carrier", "BDISoldier", &carrier)];
    let played = play(30, &troops);
    assert_eq!([&played.summary["winner"], &played.summary["reason"]], ["axis", "every ally is dead"]);
    assert_eq!([played.total("flags_taken"), played.total("enemy_hits")], [1.0, 50.0]);

    let played = play(30, &[troops[0], troops[1], ("allied", "idler", "BDIMedic", "")]);
    assert_eq!(played.printed("guard_0"), ["1003 -1 [56, 0, 32]"]);
}

#[test]
fn a_field_op_drops_the_packs_that_it_has_power_for_and_only_one_who_lacks_rounds_takes_one() {
    let plans = "+flag(_) <- .goto([60, 0, 12]).
        +target_reached([60, 0, 12]) <- .reload; .reload; .cure; .goto([63, 0, 15]).
        +target_reached([63, 0, 15]) <- .print(full); .shoot(1, [0, 0, 0]).
        +pack_taken(Kind, Amount) <- .print(Kind, Amount).";
    let played = play(10, &[("axis", "ops", "BDIFieldOp", plans)]);
    assert_eq!(played.printed("ops_0"), ["full", "fieldops 20"]);
    assert_eq!([played.total("packs_dropped"), played.total("packs_taken")], [4.0, 1.0]);
}

#[test]
fn services_list_the_others_of_ones_side_and_messages_arrive_as_in_pygomas() {
    let asker = "+flag(_) <- .register_service(\"scout\"); .wait(200); .get_medics; .get_service(\"scout\").
        +myMedics(Medics) <- .print(Medics); .send(Medics, tell, help(3, [4, 5])).
        +scout(Scouts) <- .print(Scouts); .send(\"doc_0@chat.example.invalid\", achieve, answer).
        +here[source(Who)] <- .print(Who).";
    let medic = "+flag(_) <- .register_service(scout).
        +help(What)[source(Who)] <- .print(Who, What).
        +!answer[source(Who)] <- .send(Who, tell, here).";
    let troops = [
        ("axis", "asker", "BDISoldier", asker),
        ("axis", "doc", "BDIMedic", medic),
        ("allied", "foe", "BDIMedic", medic),
    ];
    let played = play(2, &troops);
    assert_eq!(played.printed("asker_0"), ["[doc_0]", "[doc_0]", "doc_0"]);
    assert_eq!(played.printed("doc_0"), ["asker_0 [3, [4, 5]]"]);
}

#[test]
fn control_points_are_distinct_and_on_the_floor_and_a_shift_keeps_the_order() {
    let plans = "+flag(_) <-
        .create_control_points([32, 0, 30], 1, 2, Points); .sort(Points, Sorted); .print(Sorted);
        .random_shift([a, b, c], Shifted);
        if (.member(Shifted, [[a, b, c], [b, c, a], [c, a, b]])) { .print(shifted) };
        .delete(1, [a, b, c], Rest); .print(Rest).";
    let played = play(1, &[("axis", "one", "BDISoldier", plans)]);
    assert_eq!(played.printed("one_0"), ["[[31, 0, 29], [31, 0, 30]]", "shifted", "[a, c]"]);
}

#[test]
fn beliefs_stay_fresh_while_a_plan_waits_in_a_busy_loop() {
    let plans = "+flag(_) <- .goto([60, 0, 12]); while (not target_reached(_)) { true }; .print(there).";
    assert_eq!(play(5, &[("axis", "one", "BDISoldier", plans)]).printed("one_0"), ["there"]);
}

#[test]
fn an_order_that_makes_no_sense_does_not_end_the_match() {
    let plans = r#"+flag(_) <-
        for (.member(Order, [3, "", "walk(", "walk(1,a,[])", "walk(1,-9,1e8)", "face(1e999)", "shoot(_,2)", "find(1,2)",
          "+[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "call(1)", "[[]]", "drop(_)", "offer(_)", "+[]", "call(2)"])) {
          !pygomas_queue(Order)
        };
        .wait(500); .print(done)."#;
    let played = play(1, &[("axis", "one", "BDISoldier", plans)]);
    assert_eq!(played.printed("one_0"), ["done"]);
}

#[test]
fn our_default_plans_play_every_rank_and_a_seed_gives_one_digest_in_any_number_of_processes() {
    let ranks = json!([{ "rank": "BDISoldier" }, { "rank": "BDIMedic" }, { "rank": "BDIFieldOp" }]);
    let folder = course(json!({ "allied": ranks, "axis": ranks }).to_string());
    folder.run(IMPORT).ok();
    assert!(!folder.run("check course").ok().err.contains("warning"));
    let played = Match::play(&folder, "course --seed 3 --set time=60");
    assert_eq!(played.faults(), [""; 0]);
    assert!(["enemy_hits", "packs_taken"].iter().all(|metric| played.total(metric) > 0.0), "{}", played.summary);

    let apart = folder.run("run course --seed 3 --set time=60 --headless --json --record match.mcap").json();
    assert_eq!(apart["digest"], played.summary["digest"]);
    folder.run("replay match.mcap --verify").ok();
    assert_ne!(Match::play(&folder, "course --seed 4 --set time=60").summary["digest"], apart["digest"]);
}
