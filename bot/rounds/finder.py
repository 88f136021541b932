"""Which round a message means."""

from bot.chat.messages import Message
from bot.rounds.options import Options
from engine import Engine, Refusal
from engine.rounds.round import Phase
from engine.rounds.store import Contest

_LOOKED_AT = 20


class Finder:
    def __init__(self, engine: Engine) -> None:
        self._store, self._scheduler = engine.rounds.store, engine.rounds.scheduler

    async def meant(self, message: Message, options: Options, *, to_play: bool = False) -> Contest:
        """The one that it names, or else the nearest. Playing skips one that is yet to begin."""
        if (number := options.number("round")) is not None:
            return await self.numbered(message, number)
        if message.group:
            known = await self._store.of_group(message.group, _LOOKED_AT)
        else:
            known = await self._store.of_user(message.user, _LOOKED_AT)
        if not (known := [each for each in known if not each.round.called_off]):
            raise Refusal(
                "There is no round here yet. /practice create makes one."
                if message.group
                else "You are in no round. Press Join on its message in your group."
            )
        for each in known:
            await self._scheduler.advance(each)
        if to_play:
            known = [each for each in known if each.round.phase is not Phase.SCHEDULED] or known
            known = [each for each in known if each.round.is_live and message.user in each.round.members] or known
        here = [each for each in known if (each.round.place.chat, each.round.place.channel) == _place(message)]
        # A member may submit from any channel, but a change must not land on another channel's round.
        nearby = known if to_play else here or known
        unfinished = [each for each in nearby if not each.round.is_past]
        choices = [each for each in unfinished if each in here] or unfinished
        if len(choices) > 1:
            listed = ", ".join(f"round={each.id} for {each.round.name}" for each in choices)
            raise Refusal(f"Say which round you mean: add {listed}.")
        found = (choices or here or known)[0]
        if to_play and not choices:
            await self._require_latest(found)
        return found

    async def _require_latest(self, past: Contest) -> None:
        """Somebody who forgot to join must not be judged on the last round's problem of that letter."""
        for each in await self._store.awake():
            if each.round.is_live and each.round.place.group == past.round.place.group:
                raise Refusal(
                    f"You have not joined {each.round.name}. Press Join on its message in the group, or add "
                    f"round={past.id} if you mean {past.round.name}."
                )

    async def numbered(self, message: Message, number: int) -> Contest:
        """Only its own group, its members and its organiser can reach a round."""
        contest = await self._store.get(number)
        is_own = contest and message.user in (contest.round.organiser, *contest.round.members)
        if (
            not contest
            or contest.round.called_off
            or not (contest.round.place.group == message.group if message.group else is_own)
        ):
            raise Refusal(f"There is no round {number} here. It may have been cancelled.")
        await self._scheduler.advance(contest)
        return contest

    async def pressed(self, message: Message) -> tuple[Contest, list[str]]:
        """A button's round, and the rest of its words."""
        number, *words = message.text.split()
        return await self.numbered(message, int(number)), words


def _place(message: Message) -> tuple[str, str]:
    return message.chat, message.channel
