"""A coach and a class in one channel. It knows the tournament only by what the chat shows."""

import asyncio
import csv
import io
import re
from dataclasses import dataclass

from testkit.waiting import until

MODEL = "the model"


class Classroom:
    def __init__(self, chat, students=()):
        self.chat, self.channel, self.students = chat, chat.channel("general"), list(students)

    @property
    def cards(self):
        posted = self.chat.messages(self.channel)
        return [each for each in posted if each.text.startswith("🏆") and not each.private]

    async def card(self, saying=""):
        """Waits until the channel's latest card says that."""
        return await until(
            lambda: next((each for each in self.cards[-1:] if saying in each.text), None), 120
        )

    async def open(self, **arguments):
        """Returns the coach's controls, once every student has joined."""
        await self.run("settings", rounds=1)
        controls = await self.run("tournament", **arguments)
        card = await self.card("Press Join")
        await asyncio.gather(*(self.chat.press(card, "Join", member=s) for s in self.students))
        return controls

    async def run(self, name, /, by="mod", **arguments):
        return await self.chat.command(name, arguments, channel=self.channel, member=by)

    async def press(self, message, label, /, **form):
        return await self.chat.press(message, label, member="mod", form=form or None)

    async def manage(self, label, /, **form):
        return await self.press(await self.run("tournament"), label, **form)

    async def draw(self, number):
        return await self.manage(f"Draw round {number}", topic=topic(number))

    async def start(self, number, draw=None):
        """Returns its rooms."""
        draw = draw or await self.draw(number)
        await self.press(draw, f"Start round {number}")
        return await self.rooms(number, draw)

    async def rooms(self, number, draw):
        await self.card(f"round {number}:")
        pairs = pairs_in(draw)
        await until(lambda: len(self.headlines(number)) >= len(pairs), 120)
        return [Room(self, number, pair) for pair in pairs]

    def headlines(self, number):
        posted = self.chat.messages(self.channel)
        return [each for each in posted if f"Debate:** {topic(number)}" in each.text]

    async def standings(self):
        """The card, and the rows of the file."""
        card = await self.press(await self.card(), "Standings")
        (file,) = (await self.press(card, "CSV file")).files.values()
        return card, list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))


@dataclass
class Room:
    classroom: Classroom
    round: int
    pair: tuple[str, str]

    def __post_init__(self):
        sides = zip(("Pro", "Con"), self.pair, strict=True)
        seats = [f"**{side}** · {name}\n" for side, name in sides if name != MODEL]
        headlines = self.classroom.headlines(self.round)
        (headline,) = (each for each in headlines if all(seat in each.text for seat in seats))
        self.thread, self.debate = headline.id, re.findall(r"`(\w{8})`", headline.text)[-1]

    def saying(self, text):
        posted = self.classroom.chat.messages(self.classroom.channel, self.thread)
        return [each for each in posted if text in each.text and not each.private]

    async def shows(self, text):
        return (await until(lambda: self.saying(text), 120))[-1]

    async def speak(self, student, stage, text=None):
        call = await self.shows(f"{student}, the floor is yours:** your {stage}")
        form = {"text": text or f"The {stage} of {student} in round {self.round}."}
        return await self.classroom.chat.press(call, "Speak", member=student, form=form)

    async def debate_it(self):
        for stage in ("opening", "closing"):
            for student in (name for name in self.pair if name != MODEL):
                answer = await self.speak(student, stage)
                assert "Your speech is in" in answer.text
        await self.shows("Judge's points")

    def ballot(self):
        """The winner, the loser, and the points by name."""
        (card,) = self.saying("Judge's points")
        names = dict(zip(("Pro", "Con"), self.pair, strict=True))
        winner = names[re.search(r"Winner: (Pro|Con)", card.text)[1]]
        given = re.findall(r"(Pro|Con) (\d+)", card.text.partition("Judge's points")[2])
        (loser,) = set(self.pair) - {winner}
        return winner, loser, {names[side]: int(points) for side, points in given}


def topic(number):
    return f"Homework should end in year {number}."


def pairs_in(draw):
    return re.findall(
        r"(?m)^(.+?)(?: \(\d+ wins?\))? v (.+?)(?: \(\d+ wins?\))?(?: · .*)?$", draw.text
    )
