"""The first word of each request, and of each reply."""

HELLO = "hello"
ABOUT = "about"
# These three are sent out of turn, and get no reply.
HERE = "here"
AWAY = "away"
BYE = "bye"

NEW = "new"
ADD = "add"
QUEUE = "queue"
START = "start"
HOLD = "hold"
RESUME = "resume"
STOP = "stop"
POLL = "poll"
RUN = "run"

SENSE = "sense"
READ = "read"
SERVO = "servo"
WORLD = "world"  # then NEW or ADD
LIGHT = "light"
BUTTON = "button"

STORE = "store"  # then NEW, ADD, QUEUE or END
END = "end"
LOG = "log"  # then a line's number, or LABEL
NEXT = "next"
LABEL = "label"
# Then NEW, LABEL, ADD, START, NEXT, STORE or one of the four below. It is also the game of a
# script's NewRun, whose `commands` counts the bytes of the text.
SCRIPT = "script"
FILE = "file"
TYPED = "typed"
RESTART = "restart"
GOAL = "goal"
PAINTED = "painted"
TALLY = "tally"
PAINT = "paint"

CHIPS_HIDE = "chips-hide"
CHIPS_PLAY = "chips-play"
CHIPS_SHOW = "chips-show"

CALIBRATION = "calibration"
CALIBRATE = "calibrate"
TEST = "test"
TESTED = "tested"
SAMPLES = "samples"

SENSORS = "sensors"
LEARN = "learn"
READINGS = "readings"
RECORD = "record"  # then 1 or 0
FAULT = "fault"  # then where a line begins. It is also the name of the file.

# Replies.
OK = "ok"
NO = "no"  # then the reason
STRANGER = "stranger"  # then the boot id: the request is of another session
AGAIN = "again"  # the frame was damaged
