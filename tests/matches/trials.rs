//! Trials of whole soldiers: each gives a built-in brain one task.

use muss::{Ending, Lineup};

use crate::scene::{Play, Scene};

#[test]
fn a_soldier_rounds_an_unmapped_crate_by_sight_or_by_touch() {
    for sight in ["", "sight = { range = 0 }"] {
        let scene = Scene::default().blue("ada", [0.0, -10.0], &format!("task = {{ go_to = {{ 0, 10 }} }}, {sight}"));
        let mut play = scene.level("crates = { { at = { 0, 0 }, size = { 6, 1.2, 1.5 } } }").start();
        assert!(play.until(7.0, |play| play.distance("ada", [0.0, 10.0]) < 0.6), "{sight}");
    }
}

#[test]
fn a_soldier_leaves_a_dead_end_and_two_who_meet_head_on_both_pass() {
    let walls = "walls = { { at = { 0, 5 }, size = { 20, 3, 1 } }, { at = { -10, 0 }, size = { 1, 3, 11 } }, { at = { 10, 0 }, size = { 1, 3, 11 } } }";
    let scene = Scene::default().blue("ada", [0.0, 2.0], "task = { go_to = { 0, 10 } }").level(walls);
    let scene = scene.blue("bob", [30.0, -10.0], "task = { go_to = { 30, 10 } }").blue(
        "eve",
        [30.0, 10.0],
        "task = { go_to = { 30, -10 } }",
    );
    let mut play = scene.start();
    play.wait(12.0);
    for (name, place) in [("ada", [0.0, 10.0]), ("bob", [30.0, 10.0]), ("eve", [30.0, -10.0])] {
        assert!(play.distance(name, place) < 0.6, "{name}");
    }
}

#[test]
fn one_soldier_flees_from_four() {
    for brain in ["brain = 'classic', health = 25", "brain = 'veteran'"] {
        let mut play = Scene::default().blue("ada", [0.0, 0.0], brain).red("grunt", [0.0, 10.0], "count = 4").start();
        play.wait(2.0);
        assert_eq!(play.body("ada").goal, "flee", "{brain}");
        assert!(play.place("ada").y < -8.0, "{brain}");
        assert!(!play.messages_with("<help").is_empty(), "{brain}");
    }
}

#[test]
fn a_wanderer_finds_a_hidden_enemy_and_its_report_draws_its_whole_association() {
    let walls = "size = { 80, 80 }, walls = { { at = { 25, 20 }, size = { 16, 3, 1 } }, { at = { 17, 26 }, size = { 1, 3, 12 } } }";
    for seed in 1..=5 {
        let scene = Scene::default().blue("scout", [-30.0, -30.0], "brain = 'classic'").level(walls);
        // The others are blind and deaf, so only the radio can bring them.
        let scene = scene.blue(
            "mate",
            [-34.0, -20.0],
            "brain = 'classic', count = 3, sight = { range = 0 }, hearing = { memory = 0 }",
        );
        let mut play = scene.red("lurker", [22.0, 25.0], "health = 100000").start_with_seed(seed);
        assert!(play.until(280.0, |play| play.messages.iter().any(|message| message.contains("<enemy name='lurker'"))));
        let mut awaited = vec!["mate-1", "mate-2", "mate-3"];
        for _ in 0..60 {
            play.wait(0.5);
            awaited.retain(|mate| play.distance(mate, [22.0, 25.0]) > 5.0);
        }
        assert!(awaited.is_empty(), "seed {seed}: {awaited:?}");
    }
}

#[test]
fn duellists_dodge_as_they_shoot() {
    for brain in ["classic", "veteran"] {
        let lineup = Lineup::new("duel").unwrap().brain("blue", brain).brain("red", brain);
        let mut side_steps = Vec::new();
        let (mut shots, mut hits) = (0, 0);
        for seed in 1..=5 {
            let mut play = Play::new(&lineup, seed);
            let commands = (0..150).flat_map(|_| play.tick().commands);
            side_steps.extend(commands.filter(|(_, command)| command.shoot).map(|(_, command)| command.right));
            shots += play.summary("blue-1").shots;
            hits += play.summary("blue-1").hits;
        }
        let share = |side: f32| side_steps.iter().filter(|&step| step * side > 0.3).count() * 100 / side_steps.len();
        assert!(share(1.0) > 25 && share(-1.0) > 25, "{brain}");
        assert!(0 < hits && hits < shots * 2 / 3, "{brain}: {hits} of {shots}");
    }
}

#[test]
fn melee_is_fought_out() {
    for brain in ["veteran", "classic"] {
        let lineup = Lineup::new("melee").unwrap().brain("blue", brain).brain("red", brain).brain("green", brain);
        for seed in 1..=20 {
            assert_eq!(Play::new(&lineup, seed).arena.finish().ended, Ending::Victory, "{brain} {seed}");
        }
    }
}

#[test]
fn in_rally_all_22_gather_at_the_point_and_come_to_rest() {
    for seed in 1..=5 {
        let mut play = Play::new(&Lineup::new("rally").unwrap(), seed);
        let bodies = play.wait(45.0).arena.world().snapshot().bodies;
        assert_eq!(bodies.len(), 22);
        assert!(bodies.iter().all(|body| body.x.hypot(body.z) < 4.0 && body.velocity_x == 0.0), "{bodies:?}");
    }
}

fn chain_of_command() -> Play {
    let scene =
        Scene::default().blue("ada", [0.0, 0.0], "rank = 'spartan'").blue("bob", [5.0, 0.0], "rank = 'soldier'");
    let scene =
        scene.blue("eve", [10.0, 0.0], "rank = 'soldier'").agent("leon", "gold", [15.0, 0.0], "rank = 'stratego'");
    scene.agent("zeus", "humans", [20.0, 0.0], "rank = 'soldier'").red("grunt", [5.0, 25.0], "").start()
}

#[test]
fn orders_from_a_superior_are_obeyed() {
    for superior in ["ada", "zeus"] {
        let mut play = chain_of_command();
        play.say("achieve", superior, ":receiver bob", "<go-to pos_x='5' pos_z='-20'/>").wait(8.0);
        assert!(play.distance("bob", [5.0, -20.0]) < 0.6 && play.distance("eve", [10.0, 0.0]) == 0.0, "{superior}");
        assert!(play.messages_with("(sorry").is_empty());
    }
}

#[test]
fn any_other_order_gets_a_sorry() {
    for other in ["eve", "leon", "stranger"] {
        let mut play = chain_of_command();
        play.say(
            "achieve",
            other,
            ":receiver bob :association humans :reply-with o1",
            "<go-to pos_x='5' pos_z='-20'/>",
        )
        .wait(2.0);
        assert_eq!(play.distance("bob", [5.0, 0.0]), 0.0);
        assert_eq!(play.messages.len(), 2, "a sorry is never answered");
        assert!(play.messages[1].starts_with(&format!("(sorry :sender bob :receiver {other} ")), "{:?}", play.messages);
        assert!(play.messages[1].contains(":in-reply-to o1"));
    }
}

#[test]
fn orders_to_attack_and_to_hold_are_obeyed_and_a_garbled_one_gets_an_error() {
    let mut play = chain_of_command();
    play.say("achieve", "ada", ":receiver (bob eve)", "<attack name='grunt'/>").wait(1.0);
    play.say("achieve", "ada", ":receiver eve", "<hold/>").say("achieve", "ada", ":receiver eve", "<go-to/>").wait(0.5);
    assert_eq!((play.body("bob").goal.as_str(), play.body("eve").goal.as_str()), ("attack-far", "hold"));
    assert_eq!(play.messages_with("(error :sender eve").len(), 1);
    assert!(play.until(20.0, |play| !play.summary("grunt").alive));
}

#[test]
fn a_question_about_position_is_answered() {
    let mut play = chain_of_command();
    play.say("ask-one", "ada", ":receiver bob :reply-with q7", "<position/>").wait(0.2);
    assert_eq!(
        play.messages[1..],
        ["(tell :sender bob :receiver ada :association blue :language XML :ontology muss \
          :content \"<position pos_x='5.0' pos_z='0.0'/>\" :in-reply-to q7)"]
    );
}

#[test]
fn nobody_speaks_to_another_side() {
    let mut play = chain_of_command();
    play.say("tell", "grunt", ":association blue", "<help pos_x='0' pos_z='0'/>").wait(0.2);
    assert!(play.messages.is_empty());
}
