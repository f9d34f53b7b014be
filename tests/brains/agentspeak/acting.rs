//! Percepts, actions and limits in a match.

use super::ada;

#[test]
fn a_goal_is_an_action_that_ends_when_it_is_done_or_has_failed() {
    let brain = "!tour. +!tour <- go_to(4, 0); ?self(_)[x(X)]; !report(at(math.round(X / 4))); go_to(900, 0).
        -!tour[error(E), why(W)] <- !report(failed(E, W)).";
    assert_eq!(ada(brain).start().wait(4.0).reported("ada"), "at(1)|failed(action_failed, outside_level)");
}

#[test]
fn a_later_goal_replaces_an_earlier_one_and_the_standing_goal_fills_the_gaps() {
    let brain = "!a. !b. +!a <- .pursue(patrol); .wait(300); guard(5, 5). -!a[why(W)] <- !report(W).
        +!b <- .wait(600); face(9, 9); .wait(300); !!c; .wait(300); .drop_intention(c). +!c <- hold.";
    let mut play = ada(brain).start();
    assert_eq!(play.goals("ada", 3.0), ["patrol", "guard", "face", "patrol", "hold", "patrol"]);
    assert_eq!(play.reported("ada"), "replaced");
}

#[test]
fn facts_are_percepts_and_their_changes_are_events() {
    let brain = "!go. +!go <- .wait(500); .sticks([look(180)]).
        +enemy(Name)[source(S)] : enemy(Name)[distance(D)] <- !report(sees(Name, math.round(D), S)).
        -enemy_on_sight <- !report(lost).";
    let mut play = ada(brain).red("bob", [0.0, 9.0], "").start();
    assert_eq!(play.wait(2.0).reported("ada"), "sees(bob, 9, percept)|lost");
}

#[test]
fn a_name_that_the_program_believes_by_itself_is_no_fact_unless_it_asks_for_the_percept() {
    let count = "time(never). !a. +!a <- .count(time(_)ANNOTATION, N); .count(time(_), All); !report([N, All]).";
    for (annotation, counts) in [("", "[1, 1]"), ("[source(percept)]", "[1, 2]")] {
        assert_eq!(ada(&count.replace("ANNOTATION", annotation)).start().wait(0.2).reported("ada"), counts);
    }
}

#[test]
fn a_games_action_ends_with_its_answer_and_what_it_publishes_is_believed() {
    let game = "game = { actions = { ['mark-up'] = function(game, agent, n)
        if n > 1 then return false, 'too-many' end
        game:publish('marks', { by = agent, list = { n, true } }) end } }";
    let brain = "!a. +!a <- mark_up(1); ?game(marks, Value); !report(Value); !try(mark_up(2)); !try(dance).
        +!try(Action) <- Action. -!try(_)[why(W)] <- !report(W).";
    let reported = ada(brain).and(game).start().wait(1.0).reported("ada");
    assert_eq!(reported, "[by(ada), list([1, true])]|too_many|no_such_action");
}

#[test]
fn the_map_answers_in_a_context() {
    let brain =
        "!a. +!a : .can_stand(3, 0) & not .can_stand(900, 0) & .path_length(8, 0, L) <- !report(math.round(L)).";
    assert_eq!(ada(brain).start().wait(0.2).reported("ada"), "8");
}

#[test]
fn the_inspector_shows_beliefs_with_their_sources_events_and_each_intentions_stack() {
    let mut play = ada("post(5).\n!main.\n+!main : health_ok <- !keep.\n+!keep : post(X)\n <- guard(X, 0).").start();
    play.say("tell", "hq", ":receiver ada :association blue", "alarm(1)").wait(0.3);
    let detail = play.arena.crew().details([play.id("ada")]).remove(0);
    assert_eq!(detail.facts, ["alarm(1)[source(hq)]", "health_ok[source(percept)]", "post(5)[source(self)]"]);
    let lines = [
        "intention 1 (acting) +!keep at line 5: guard(X,0)",
        "under +!main at line 3: !keep",
        "event +!main[source(self)] at line 3",
        "event +!keep[source(self)] at line 4",
    ];
    assert_eq!(detail.rules, lines);
}

#[test]
fn what_has_no_end_stops_only_its_own_agent_at_the_same_tick_in_each_run() {
    for (brain, words) in [
        ("!a. +!a <- !a; .print(x).", "plans deep"),
        ("!a. +!a <- !a.", "cycles without"),
        ("p :- p. !a. +!a : p.", "steps"),
        ("!a(0). +!a(N) : not no <- +p(N); !a(N + 1).", "beliefs"),
        ("!a. +!a <- !!a; .wait(60000).", "intentions"),
    ] {
        let stop = || {
            let mut play = ada(brain).speaking("bob", 5.0, "!a. +!a <- patrol.").start();
            let tick = (0..300).position(|_| !play.tick().faults.is_empty()).unwrap();
            assert_eq!((play.summary("bob").goal, play.summary("bob").fault), ("patrol".into(), None));
            (tick, play.summary("ada").fault.unwrap())
        };
        let (tick, fault) = stop();
        assert!(fault.starts_with("ada.asl:1: ") && fault.contains(words), "{fault}");
        assert_eq!(stop(), (tick, fault));
    }
}
