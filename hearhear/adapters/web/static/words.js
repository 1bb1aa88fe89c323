// Every word that the scripts show. The rest of the page's own words are in the two HTML files.

const LOCALE = document.documentElement.lang;
const count = (n, one, many) => `${n.toLocaleString(LOCALE)} ${n === 1 ? one : many}`;
const dates = (options) => (moment) => new Date(moment).toLocaleString(LOCALE, options);

export const words = {
  day: dates({ day: "numeric", month: "short" }),
  date: dates({ dateStyle: "long" }),
  calendarDate: dates({ dateStyle: "full", timeZone: "UTC" }),
  time: dates({ timeStyle: "short" }),
  seconds: (n) => count(n, "second", "seconds"),

  // Faults
  unreachable: "The server cannot be reached. Check your connection, and try again.",
  serverFault: "The server could not do that. Try again in a moment.",
  modelFault: (cause) => `The model gave no answer. ${cause}`,
  empty: (field) => `“${field}” is empty. Fill it in.`,
  tooLong: (field, most) => `“${field}” is too long. It may have ${count(most, "character", "characters")}.`,
  tooHigh: (field, most) => `“${field}” may be ${most} at most.`,
  tooLow: (field, least) => `“${field}” must be ${least} at least.`,
  unreadable: (field) => `“${field}” cannot be used as it is. Type it again.`,
  someField: "One of the fields",

  // A new debate
  guest: "Guest",
  speakFor: (side) => `Speak for ${side}`,
  starting: "Getting the model ready. The embedded one is downloaded on first use, which takes some minutes.",
  reading: "Reading the file…",
  oneFile: "Give one file at a time.",
  fileTooLarge: (name, megabytes) => `${name} is over the limit of ${megabytes} MB.`,
  fileAdded: (name) => `The text of ${name} is now in the context.`,

  // The model
  onModel: (model) => `on ${model}`,
  inUse: (model) => `In use: ${model}.`,
  inUseAt: (model, address) => `In use: ${model}, at ${address}.`,
  keyGoesTo: (address) => `A key typed here is sent to ${address}.`,
  keyNeedsAddress: "This provider needs a base URL.",
  testing: "Testing the model…",
  answered: (model) => `${model} answered.`,
  switched: (model) => `New debates will use ${model}. Those that are running keep their model.`,

  // History
  noMatch: "No debate matches.",
  noDebates: "Your debates will be listed here.",
  status: { running: "Running", waiting: "Waiting", completed: "Finished", stopped: "Stopped", failed: "Failed" },
  tie: "Tie",
  won: (side) => `${side} won`,
  wonBy: {
    narrow: (side) => `${side} won narrowly`,
    clear: (side) => `${side} won clearly`,
    decisive: (side) => `${side} won decisively`,
  },
  decided: (option) => `Decided: ${option}`,

  // A debate
  nothingToShow: "Nothing to show",
  noSuchDebate: "There is no such debate here. It may have been deleted.",
  connectionLost: "The connection is lost. Reload the page.",
  reconnecting: "Reconnecting…",
  speechOf: (n, planned) => `Speech ${n} of ${planned}`,
  concluding: "The result is being written…",
  yourTurn: "The floor is yours.",
  theirTurn: (name) => `Waiting for ${name}, who took this seat elsewhere.`,
  voteOpen: "The vote is open.",
  stopped: "This debate is stopped. Nothing is spent until you continue it.",
  failed: (cause) => `${cause} Once that is mended, press Continue.`,
  silence: (seconds) => `The model has sent nothing for ${count(seconds, "second", "seconds")}. You can wait, or stop and continue later.`,
  usage: (calls, tokens) => `${count(calls, "call", "calls")} · ${count(tokens, "token", "tokens")}`,
  you: (name) => `${name} (you)`,
  speechNumber: (n) => `speech ${n}`,
  factsChecked: "✓ facts checked",
  claimsChecked: (n) => count(n, "claim checked", "claims checked"),
  finding: { supported: "Supported", false: "False", unverified: "Unverified" },
  sources: "Sources",
  download: (name) => `Download ${name}`,

  // Taking part
  turn: (stage, side, length, time) => `Your ${stage} for ${side}: about ${length} words, by ${time}`,
  turnPassed: "The floor is not yours now. What you wrote is kept here.",
  voteBefore: "Where do you stand?",
  voteAfter: "Who convinced you?",
  votes: (n) => count(n, "vote", "votes"),
  votesBefore: (tally) => `Before the debate: ${tally}.`,
  askJudge: "Ask the judge",
  ask: "Ask a question",
  answering: "Waiting for the answer…",

  // The result
  ballot: "Ballot",
  earlierBallot: (n) => `Ruling ${n}, before a note`,
  points: "Points",
  runningScore: "Running score",
  forTheTopic: "For the topic",
  leaningScale: (low, high) => `After each speech: 0 is ${low}, 100 is ${high}.`,
  meritScale: "After each round, out of 100.",

  // A decision
  recommended: (option) => `Recommended: ${option}`,
  undecided: "Not decided yet",
  confidence: { close: "It is a close call.", moderate: "Confidence is moderate.", high: "Confidence is high." },
  tooClose: "The memo finds it too close to call.",
  chosenBy: (name, date) => `Chosen by ${name} on ${date}.`,
  owner: (name) => `Owner: ${name}`,
  review: (date) => `Review: ${date}`,
  dissent: (name, reason) => `${name} disagrees: ${reason}`,

  // Practice
  coaching: "The coach is reading the debate…",
  noResults: "This browser has no results yet. Take a side under “Your part” in a new debate.",
  totals: (won, lost, tied) => `Won ${won}, lost ${lost}, tied ${tied}.`,
  outcome: { won: "Won", lost: "Lost", tied: "Tied" },
  placed: (rank, sides) => `Placed ${rank} of ${sides}`,
  mark: (value, highest) => `${value} out of ${highest}`,
  yourMarks: "Your marks",
  latestMark: "Latest",
  marksScale: "Oldest first. 0 is the bottom of each format’s scale, and 100 the top.",

  // Chat
  me: "You",
  assistant: "The assistant",
  replying: "Waiting for the reply…",
};
