// Every word that the scripts show. The rest of the page's own words are in the two templates.

import { LOCALE, _, ngettext, pgettext } from "./i18n.js";

const dates = (options) => (moment) => new Date(moment).toLocaleString(LOCALE, options);
// The API gives these in English. One that no catalogue has stays as it is.
const names = (context) => (name) => name && pgettext(context, name);

export const words = {
  day: dates({ day: "numeric", month: "short" }),
  date: dates({ dateStyle: "long" }),
  calendarDate: dates({ dateStyle: "full", timeZone: "UTC" }),
  time: dates({ timeStyle: "short" }),
  seconds: (n) => ngettext("{count} second", "{count} seconds", n),
  quoted: (text) => _("“{text}”", { text }),

  // Names
  stage: names("stage"),
  format: names("format"),
  style: names("style"),
  side: names("side"),
  seat: (title) => title.replace(/[^,\d ][^,\d]*[^,\d ]/g, (part) => words.side(pgettext("seat", part))), // As in "Expert 2".
  speaker: (name) => name === "Moderator" ? pgettext("seat", "Moderator") : name,
  difficulty: (level) => ({ novice: pgettext("choice", "novice"), club: pgettext("choice", "club"), champion: pgettext("choice", "champion") })[level],

  // Faults
  unreachable: _("The server cannot be reached. Check your connection, and try again."),
  serverFault: _("The server could not do that. Try again in a moment."),
  modelFault: (cause) => _("The model gave no answer. {cause}", { cause }),
  empty: (field) => _("“{field}” is empty. Fill it in.", { field }),
  tooLong: (field, most) => ngettext(
    "“{field}” is too long. It may have {count} character.",
    "“{field}” is too long. It may have {count} characters.", most, { field }),
  tooHigh: (field, most) => _("“{field}” may be {most} at most.", { field, most }),
  tooLow: (field, least) => _("“{field}” must be {least} at least.", { field, least }),
  unreadable: (field) => _("“{field}” cannot be used as it is. Type it again.", { field }),
  badField: _("One of the fields cannot be used as it is."),

  // A new debate
  guest: _("Guest"),
  speakFor: (side) => _("Speak for {side}", { side }),
  starting: _("Getting the model ready. The embedded one is downloaded on first use, which takes some minutes."),
  reading: _("Reading the file…"),
  oneFile: _("Give one file at a time."),
  fileTooLarge: (name, megabytes) => _("{name} is over the limit of {megabytes} MB.", { name, megabytes }),
  fileAdded: (name) => _("The text of {name} is now in the context.", { name }),

  // The model
  // Translators: Stands beside the button that starts a debate: the model that will run it.
  onModel: (model) => _("on {model}", { model }),
  inUse: (model) => _("In use: {model}.", { model }),
  inUseAt: (model, address) => _("In use: {model}, at {address}.", { model, address }),
  keyGoesTo: (address) => _("A key typed here is sent to {address}.", { address }),
  keyNeedsAddress: _("This provider needs a base URL."),
  testing: _("Testing the model…"),
  answered: (model) => _("{model} answered.", { model }),
  switched: (model) => _("New debates will use {model}. Those that are running keep their model.", { model }),

  // History
  noMatch: _("No debate matches."),
  noDebates: _("Your debates will be listed here."),
  status: { running: _("Running"), waiting: _("Waiting"), completed: _("Finished"), stopped: _("Stopped"), failed: _("Failed") },
  tie: _("Tie"),
  won: (side) => _("{side} won", { side }),
  wonBy: {
    narrow: (side) => _("{side} won narrowly", { side }),
    clear: (side) => _("{side} won clearly", { side }),
    decisive: (side) => _("{side} won decisively", { side }),
  },
  decided: (option) => _("Decided: {option}", { option }),

  // A debate
  nothingToShow: _("Nothing to show"),
  noSuchDebate: _("There is no such debate here. It may have been deleted."),
  connectionLost: _("The connection is lost. Reload the page."),
  reconnecting: _("Reconnecting…"),
  speechOf: (number, planned) => _("Speech {number} of {planned}", { number, planned }),
  concluding: _("The result is being written…"),
  yourTurn: _("The floor is yours."),
  theirTurn: (name) => _("Waiting for {name}, who took this seat elsewhere.", { name }),
  voteOpen: _("The vote is open."),
  stopped: _("This debate is stopped. Nothing is spent until you continue it."),
  failed: (cause) => _("{cause} Once that is mended, press Continue.", { cause }),
  silence: (seconds) => ngettext(
    "Nothing new from the model for {count} second. You can wait, or stop and continue later.",
    "Nothing new from the model for {count} seconds. You can wait, or stop and continue later.", seconds),
  usage: (calls, tokens) => [ngettext("{count} call", "{count} calls", calls), ngettext("{count} token", "{count} tokens", tokens)].join(" · "),
  you: (name) => _("{name} (you)", { name }),
  speechNumber: (number) => _("speech {number}", { number }),
  factsChecked: _("✓ facts checked"),
  claimsChecked: (n) => ngettext("{count} claim checked", "{count} claims checked", n),
  // Translators: This and the next two are what a fact check found a claim to be.
  finding: { supported: _("Supported"), false: _("False"), unverified: _("Unverified") },
  sources: _("Sources"),
  download: (name) => _("Download {name}", { name }),

  // Taking part
  // Translators: {stage} is a stage’s name, of any gender, and {time} is the deadline.
  turn: (stage, side, length, time) => _("Your {stage} for {side}: about {length} words, by {time}", { stage, side, length, time }),
  turnPassed: _("The floor is not yours now. What you wrote is kept here."),
  voteBefore: _("Where do you stand?"),
  voteAfter: _("Who convinced you?"),
  votes: (n) => ngettext("{count} vote", "{count} votes", n),
  votesBefore: (tally) => _("Before the debate: {tally}.", { tally }),
  askJudge: pgettext("button", "Ask the judge"),
  ask: pgettext("button", "Ask a question"),
  answering: _("Waiting for the answer…"),

  // The result
  ballot: _("Ballot"),
  earlierBallot: (number) => _("Ruling {number}, before a note", { number }),
  points: _("Points"),
  runningScore: _("Running score"),
  forTheTopic: _("For the topic"),
  // Translators: {low} and {high} are the sides.
  leaningScale: (low, high) => _("After each speech: 0 is {low}, 100 is {high}.", { low, high }),
  meritScale: _("After each round, out of 100."),

  // A decision
  recommended: (option) => _("Recommended: {option}", { option }),
  undecided: _("Not decided yet"),
  confidence: { close: _("It is a close call."), moderate: _("Confidence is moderate."), high: _("Confidence is high.") },
  tooClose: _("The memo finds it too close to call."),
  chosenBy: (name, date) => _("Chosen by {name} on {date}.", { name, date }),
  owner: (name) => _("Owner: {name}", { name }),
  review: (date) => _("Review: {date}", { date }),
  dissent: (name, reason) => _("{name} disagrees: {reason}", { name, reason }),

  // Practice
  coaching: _("The coach is reading the debate…"),
  noResults: _("This browser has no results yet. Take a side under “Your part” in a new debate."),
  totals: (won, lost, tied) => _("Won {won}, lost {lost}, tied {tied}.", { won, lost, tied }),
  // Translators: This and the next two are how a debate went for the reader.
  outcome: { won: _("Won"), lost: _("Lost"), tied: _("Tied") },
  // Translators: The reader’s rank, and how many sides there were.
  placed: (rank, sides) => _("Placed {rank} of {sides}", { rank, sides }),
  mark: (value, highest) => _("{value} out of {highest}", { value, highest }),
  yourMarks: _("Your marks"),
  // Translators: The latest mark.
  latestMark: _("Latest"),
  marksScale: _("Oldest first. 0 is the bottom of each format’s scale, and 100 the top."),

  // Chat
  me: _("You"),
  assistant: _("The assistant"),
  replying: _("Waiting for the reply…"),
};
