//! Trees that work together over the radio.

use crate::{
    ada_with,
    scene::{Play, Scene},
    tree,
};

/// Ada sends the request. The others patrol once they take it up, and cy has too little health for it.
fn squad(request: &str, busy_milliseconds: u32) -> Play {
    let asker = format!("<IfThenElse>{request}<Pursue goal='backup'/><Pursue goal='flee'/></IfThenElse>");
    let helper = format!(
        "<Delay delay_msec='{busy_milliseconds}'><ReactiveFallback>
           <RequestHandler request='come' x='{{x}}'>
             <Sequence><Compare left='{{x}}' is='equal' right='7'/><Pursue goal='patrol'/></Sequence>
           </RequestHandler>
           <Pursue goal='hold'/>
         </ReactiveFallback></Delay>"
    );
    let mut scene = ada_with("asker.xml", &tree(&asker)).file("helper.xml", &tree(&helper));
    for (name, x, health) in [("bob", 5.0, 100), ("cy", 10.0, 20), ("di", 15.0, 100), ("ed", 20.0, 100)] {
        scene = scene.blue(name, [x, 0.0], &format!("brain = 'helper.xml', health = {health}"));
    }
    scene.start()
}

fn patrolling(play: &Play) -> Vec<&'static str> {
    ["ada", "bob", "cy", "di", "ed"].into_iter().filter(|name| play.summary(name).goal == "patrol").collect()
}

#[test]
fn a_soft_request_is_taken_up_by_those_who_meet_its_condition_in_time() {
    let request = "<SoftRequest request='come' condition='health-ok' msec='1000' x='7'/>";
    let mut play = squad(request, 500);
    assert_eq!(play.goals("ada", 2.0), ["backup"], "the sender goes on at once");
    assert_eq!(patrolling(&play), ["bob", "di", "ed"]);
    assert!(patrolling(squad(request, 1500).wait(3.0)).is_empty());
}

fn hard_request(quorum: u32) -> String {
    format!(
        "<HardRequest request='come' quorum='{quorum}' condition='health-ok' x='7'><Pursue goal='patrol'/></HardRequest>"
    )
}

#[test]
fn nobody_acts_on_a_hard_request_until_a_quorum_commits_and_then_all_of_it_does() {
    let mut play = squad(&hard_request(2), 500);
    assert!(play.until(1.0, |play| !patrolling(play).is_empty()));
    assert!(play.messages_with("(accept").len() >= 2 && play.messages_with("(confirm").len() == 1);
    let acting = patrolling(play.wait(0.2));
    assert!(acting.len() == 3 && acting[0] == "ada" && !acting.contains(&"cy"), "{acting:?}");
}

#[test]
fn a_hard_request_with_no_quorum_fails_and_is_cancelled() {
    let mut play = squad(&hard_request(4), 0);
    assert_eq!(play.goals("ada", 3.0), ["hold", "flee"]);
    assert_eq!(play.messages_with("(accept").len(), 3);
    assert_eq!(play.messages_with("(cancel").len(), 1);
    assert!(patrolling(&play).is_empty());
}

#[test]
fn the_tree_team_comes_at_an_enemy_from_both_sides() {
    let scene = Scene::default().blue("ada", [0.0, -30.0], "brain = 'tree', rank = 'spartan'");
    let scene = scene.blue("bob", [-1.0, -32.0], "brain = 'tree'").blue("cy", [1.0, -32.0], "brain = 'tree'");
    let mut play = scene.red("grunt", [0.0, 5.0], "health = 1000").start();
    let is_surrounded = |play: &Play| {
        let one = play.place("bob").x;
        let other = play.place("cy").x;
        one.min(other) < -6.0 && one.max(other) > 6.0 && play.place("ada").x.abs() < 6.0
    };
    assert!(play.until(6.0, is_surrounded));
    assert_eq!(play.messages_with("(confirm :sender ada").len(), 1);
}
