from fractions import Fraction

import numpy as np
import pytest

import puppet
from puppet.engine import (
    Body,
    ClipFeed,
    Pose,
    Recording,
    SourceFailed,
    World,
    run,
    spawn_puppet,
    stepped_clock,
)
from puppet.mpeg4 import AU_PER_DEGREE, INDEX, Frame, Take, fap_vector

JAW = INDEX["open_jaw"]


def ramp():
    return puppet.Clip([0, 0.5, 1], {"open_jaw": [0, 200, 400]}).data


def test_each_puppet_has_its_own_weights_and_is_deformed_in_the_same_turn(rig):
    world, seen = World(), []
    plain, doubled = (spawn_puppet(world, ClipFeed(ramp()), {"mouth": w}, rig) for w in (1, 2))

    def target(world):
        seen.append([world.get(entity, Pose).frame.faps[JAW] for entity in (plain, doubled)])
        return len(seen) < 3

    run(world, stepped_clock(Fraction(4), 100), target)
    assert seen == [[0, 0], [100, 200], [200, 400]]
    chin = rig.basis.vertices == rig.point_vertices["2.1"]
    drops = [-body.figure.offsets[chin, 1].item() for _, body in world.each(Body)]
    assert drops[1] == pytest.approx(2 * drops[0], rel=0.01)
    assert drops[0] > 0.003


def test_a_take_keeps_every_frame_unweighted_while_the_newest_is_shown():
    class Burst:
        def poll(self, now):
            return [(now + n / 10, Frame(fap_vector({"open_jaw": 10 * n}))) for n in range(3)]

    world = World()
    entity = spawn_puppet(world, Burst(), {"all": 2}, None)
    take = Take()
    world.add(entity, Recording(lambda event: take.add(event.seconds, event.frame)))
    run(world, [5.0], lambda _: True)
    clip = take.clip()
    assert (clip.t.tolist(), clip.values[:, JAW].tolist()) == ([0, 0.1, 0.2], [0, 10, 20])
    assert world.get(entity, Pose).frame.faps[JAW] == 40


def test_a_failed_source_is_an_event_and_the_others_go_on():
    class Unplugged:
        def poll(self, now):
            raise puppet.PuppetError("unplugged")

    world = World()
    broken, working = (spawn_puppet(world, f, {}, None) for f in (Unplugged(), ClipFeed(ramp())))
    run(world, [0.0, 1.0], lambda _: True)
    assert [event.entity for event in world.happened(SourceFailed)] == [broken]
    assert world.get(working, Pose).frame.faps[JAW] == 400


def shown(feed, seconds):
    world, poses = World(), []
    entity = spawn_puppet(world, feed, {}, None)
    take = Take()
    world.add(entity, Recording(lambda event: take.add(event.seconds, event.frame)))
    clock = stepped_clock(Fraction(30), 30 * seconds)
    run(world, clock, lambda w: poses.append(w.get(entity, Pose).frame.faps) or True)
    return np.array(poses), take.clip()


def test_with_nothing_driving_it_the_head_blinks_breathes_and_looks_about():
    poses, take = shown(ClipFeed(puppet.Clip([0], {}).data), 20)
    assert not poses[:10].any()
    shut = poses[:, INDEX["close_t_l_eyelid"]] > 1000
    assert 4 <= (np.diff(shut * 1) == 1).sum() <= 7
    assert shut.mean() < 0.05
    assert np.ptp(poses[:, INDEX["head_y"]]) > 20
    assert np.ptp(poses[:, INDEX["yaw_l_eyeball"]]) > 10 * AU_PER_DEGREE
    assert abs(np.diff(poses[:, INDEX["head_yaw"]])).max() < 0.5 * AU_PER_DEGREE
    assert not take.values.any()


def test_a_performance_puts_an_end_to_idling():
    poses, _ = shown(ClipFeed(puppet.Clip([0, 4, 4.1], {"open_jaw": [0, 0, 200]}).data), 8)
    assert poses[100, INDEX["head_roll"]] != 0
    assert (poses[130:] == fap_vector({"open_jaw": 200})).all()
