//! Behaviour trees: the standard nodes, the blackboard, and files that do not load.

use crate::{ada_with, support::Folder, tree};

/// Pursues a goal for half a second, and then fails.
fn briefly(goal: &str) -> String {
    format!("<Timeout msec='500'><Pursue goal='{goal}'/></Timeout>")
}

fn goals_of(xml: &str) -> String {
    ada_with("tree.xml", xml).start().goals("ada", 3.0).join(" ")
}

#[test]
fn controls_and_decorators_end_as_in_behaviortree_cpp() {
    let (flee, backup) = (briefly("flee"), briefly("backup"));
    // This condition holds only in the first second.
    let early = "<Sequence><Read fact='time' where='seconds=0'/></Sequence>";
    for (node, goals) in [
        (format!("<Sequence>{flee}{backup}</Sequence>"), "flee seek-ammo"),
        (
            format!("<Sequence><Inverter>{flee}</Inverter><ForceSuccess>{backup}</ForceSuccess></Sequence>"),
            "flee backup patrol",
        ),
        (format!("<Fallback>{flee}{backup}<AlwaysSuccess/></Fallback>"), "flee backup patrol"),
        (format!("<Sequence>{early}<Pursue goal='flee'/></Sequence>"), "flee"),
        (format!("<ReactiveSequence>{early}<Pursue goal='flee'/></ReactiveSequence>"), "flee seek-ammo"),
        (format!("<Fallback><Inverter>{early}</Inverter><Pursue goal='flee'/></Fallback>"), "flee"),
        (
            format!("<ReactiveFallback><Inverter>{early}</Inverter><Pursue goal='flee'/></ReactiveFallback>"),
            "flee patrol",
        ),
        (format!("<IfThenElse>{early}<Pursue goal='flee'/>{backup}</IfThenElse>"), "flee"),
        (format!("<WhileDoElse>{early}<Pursue goal='flee'/>{backup}</WhileDoElse>"), "flee backup seek-ammo"),
        ("<Parallel success_count='1'><Pursue goal='flee'/><Sleep msec='500'/></Parallel>".into(), "flee patrol"),
        (format!("<Parallel><AlwaysSuccess/>{flee}</Parallel>"), "flee seek-ammo"),
        (format!("<Repeat num_cycles='2'><Inverter>{flee}</Inverter></Repeat>"), "flee hold flee patrol"),
        (format!("<RetryUntilSuccessful num_attempts='2'>{flee}</RetryUntilSuccessful>"), "flee hold flee seek-ammo"),
        (
            format!(
                "<RetryUntilSuccessful num_attempts='2'><SequenceWithMemory>
                   <Inverter>{flee}</Inverter>{backup}
                 </SequenceWithMemory></RetryUntilSuccessful>"
            ),
            "flee backup hold backup seek-ammo",
        ),
        (format!("<KeepRunningUntilFailure>{early}</KeepRunningUntilFailure>"), "hold seek-ammo"),
        (format!("<Delay delay_msec='500'>{flee}</Delay>"), "hold flee seek-ammo"),
        ("<ForceFailure><Action ID='GoTo' x='3' z='0'/></ForceFailure>".into(), "go-to seek-ammo"),
        ("<GoTo x='{unset}' z='0'/>".into(), "seek-ammo"),
    ] {
        // It patrols after a success, and seeks ammunition after a failure.
        let xml = tree(&format!("<IfThenElse>{node}<Pursue goal='patrol'/><Pursue goal='seek-ammo'/></IfThenElse>"));
        assert_eq!(goals_of(&xml), goals, "{node}");
    }
}

#[test]
fn a_subtree_has_its_own_blackboard_but_for_what_is_remapped() {
    for (ports, key, goal) in [
        ("", "{goal}", "patrol"),
        ("", "{@goal}", "flee"),
        ("_autoremap='true'", "{goal}", "flee"),
        ("inner='{goal}'", "{inner}", "flee"),
        ("goal='{=}'", "{goal}", "flee"),
        ("goal='backup' _autoremap='true'", "{goal}", "patrol"),
    ] {
        let xml = format!(
            "<root main_tree_to_execute='Main'>
               <BehaviorTree ID='Main'><Sequence>
                 <SetBlackboard output_key='goal' value='patrol'/><SubTree ID='Change' {ports}/><Pursue goal='{{goal}}'/>
               </Sequence></BehaviorTree>
               <BehaviorTree ID='Change'><SetBlackboard output_key='{key}' value='flee'/></BehaviorTree>
               <TreeNodesModel/>
             </root>"
        );
        assert_eq!(goals_of(&xml), goal, "{ports}");
    }
}

#[test]
fn a_service_runs_at_its_period_beside_the_main_branch() {
    let xml = tree("<Service msec='1450'><Say words='tell all tick'/><Pursue name='round' goal='patrol'/></Service>");
    let mut play = ada_with("tree.xml", &xml).start();
    assert_eq!(play.goals("ada", 5.0), ["patrol"]);
    assert_eq!(play.messages.len(), 4);
    assert_eq!(play.reasons("ada"), ["round"]);
}

#[test]
fn a_tree_that_does_not_load_is_refused_with_its_line() {
    // Each of these trees holds the next one twice, so written out they have millions of nodes.
    let doubling = |level| {
        format!(
            "<BehaviorTree ID='T{level}'><Sequence>{}</Sequence></BehaviorTree>",
            format!("<SubTree ID='T{}'/>", level + 1).repeat(2)
        )
    };
    let exploding: String = (0..25).map(doubling).collect();
    for (node, reason) in [
        ("<Sequnce/>", "did you mean \"Sequence\"?"),
        ("<Pursue gaol='flee'/>", "did you mean \"goal\"?"),
        ("<Pursue goal='fle'/>", "did you mean \"flee\"?"),
        ("<Pursue/>", "\"goal\" is missing"),
        ("<Is facts='helth-ok'/>", "did you mean \"health-ok\"?"),
        ("<Sleep msec='soon'/>", "msec is a number"),
        ("<Inverter/>", "has 0 children, and takes 1"),
        ("<Script code='a:=1'/>", "muss runs none"),
        ("<AlwaysSuccess _skipIf='a'/>", "muss runs none"),
        ("<SubTree ID='Main'/>", "contains itself"),
        ("<Sequence>", "expected `</Sequence>`"),
        (&"<Inverter>".repeat(100_000), "more than 64 deep"),
        (
            &format!("<SubTree ID='T0'/></BehaviorTree>{exploding}<BehaviorTree ID='T25'><AlwaysSuccess/>"),
            "at most 4096 nodes",
        ),
    ] {
        let xml = tree(&format!("\n\n{node}")).replace("<root", "<root main_tree_to_execute='Main'");
        Folder::default().with("bad.xml", xml).run("check bad.xml").fails(2, &["bad.xml:3: ", reason]);
    }
}

#[test]
fn a_goal_from_the_blackboard_that_makes_no_sense_stops_its_agent() {
    let xml = tree("<Sequence><SetBlackboard output_key='goal' value='dance'/>\n<Pursue goal='{goal}'/></Sequence>");
    let fault = ada_with("bad.xml", &xml).start().wait(0.1).summary("ada").fault.unwrap();
    assert!(fault.starts_with("bad.xml:2: there is no goal \"dance\""), "{fault}");
}
