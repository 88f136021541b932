"""Which round a message means."""

from bot.messages import Message
from bot.rounds.options import Options
from engine import Engine, Refusal
from engine.rounds.store import Contest

_LOOKED_AT = 20


class Finder:
    def __init__(self, engine: Engine) -> None:
        self._store, self._conductor = engine.rounds.store, engine.rounds.conductor

    async def meant(self, message: Message, options: Options, *, to_play: bool = False) -> Contest:
        """The one that it names, or else the nearest. Playing skips one that is yet to begin, for upsolving."""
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
            await self._conductor.advance(each)
        if to_play:
            known = [each for each in known if message.user in each.round.members] or known
            known = [each for each in known if each.round.is_live or each.round.is_past] or known
        here = [each for each in known if (each.round.place.chat, each.round.place.channel) == _place(message)]
        unfinished = [each for each in known if not each.round.is_past]
        choices = [each for each in unfinished if each in here] or unfinished
        if len(choices) > 1:
            listed = ", ".join(f"round={each.id} for {each.round.name}" for each in choices)
            raise Refusal(f"Say which round you mean: add {listed}.")
        return (choices or here or known)[0]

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
        await self._conductor.advance(contest)
        return contest

    async def pressed(self, message: Message) -> tuple[Contest, list[str]]:
        """A button's round, and the rest of its words."""
        number, *words = message.text.split()
        return await self.numbered(message, int(number)), words


def _place(message: Message) -> tuple[str, str]:
    return message.chat, message.channel
