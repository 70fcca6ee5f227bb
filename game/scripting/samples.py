"""What a report says about one instant."""

from game.play.game import Game
from game.scripting.report import Sample
from game.world.level import TILE
from game.world.state import state_hash


def sample_of(game: Game) -> Sample:
    clock = game.clock
    run = game.director.run
    state = run.state
    bar = game.energy_bar()
    return {
        "real_time": clock.real_time,
        "world_time": clock.world_time,
        "dropped_time": clock.dropped_time,
        "effective_scale": clock.effective_scale,
        "paused": clock.paused,
        "steps": clock.steps,
        "state_hash": state_hash(state),
        "level": run.layout.level.name,
        "player": [state.player.x / TILE, state.player.y / TILE],
        **state.score._asdict(),
        "hitstops": game.director.attempt.hitstops,
        "won": bool(state.won_at),
        "energy": state.energy / run.layout.tuning.full_energy,
        "celsius": state.millicelsius / 1000,
        "menu": game.menu_stack.top.title if game.menu_stack.top else None,
        "menu_opacity": game.menu_stack.opacity,
        "flow_offset": list(bar.offset),
        "energy_bar": list(bar.rect),
    }
