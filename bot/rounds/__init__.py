"""Practice rounds in chat."""

from bot.chat.messages import Message
from bot.chat.outbox import Outbox
from bot.rounds.announcer import Announcer
from bot.rounds.commands.hack import Hacks
from bot.rounds.commands.members import Members
from bot.rounds.commands.practice import Organiser
from bot.rounds.commands.submit import Submitting
from bot.rounds.finder import Finder
from bot.rounds.notifier import Teller
from engine import Engine


class Practice:
    def __init__(self, engine: Engine) -> None:
        finder, self._teller, self._engine = Finder(engine), Teller(engine), engine
        members, self._submitting = Members(engine, finder, self._teller), Submitting(engine, finder, self._teller)
        hacks, organiser = Hacks(engine, finder, self._teller), Organiser(engine, finder, members.actions)
        self.commands = organiser.commands | members.commands | self._submitting.commands | hacks.commands
        self.buttons = members.buttons | self._submitting.buttons

    async def is_submission(self, message: Message) -> bool:
        return await self._submitting.concerns(message)

    async def announce(self, outbox: Outbox) -> None:
        """Work until cancelled."""
        await Announcer(self._engine, outbox, self._teller).run()
