export interface Message {
  readonly title: string;
  readonly detail: string;
}

export const message = (title: string, detail: string): Message => ({ title, detail });

/** Every word of the kiosk and the bar. Another language must have the same shape: see docs/exam.md. */
export const en = {
  languageName: 'English',
  pageTitle: 'Your seat · Invigil',
  steps: 'Steps',
  stages: { consent: 'Consent', checkIn: 'Check-in', seating: 'Seating', calibration: 'Calibration', exam: 'Exam' },
  continue: 'Continue',
  startOver: 'Start over',
  askInvigilator: 'Ask an invigilator',
  noPicture: 'No picture',
  mirror: 'You, as in a mirror',

  /** What a candidate agrees to. Raise `noticeVersion` in protocol/checkin.ts with any change of meaning. */
  notice: {
    title: 'Before you check in',
    identity: (days: number): Message =>
      message(
        'Checking who you are',
        `The camera reads your card. Software at this centre compares your face with your photo, now and about once a minute in the exam. Those pictures and measurements of your face are biometric data. They stay at the centre, encrypted, and are deleted after ${days} ${days === 1 ? 'day' : 'days'}, or later if a case about your exam is still on file.`,
      ),
    during: (clipsShowEyes: boolean): Message =>
      message(
        'During the exam',
        `A proctor elsewhere watches a drawn figure that moves as you do, and is not told your name or seat. If something looks unusual, ${clipsShowEyes ? 'they get a clip with your face covered but your eyes visible, and ' : ''}some seconds of camera video are kept, locked. Only an exam officer can open those, for a case that has been referred, and each opening is recorded.`,
      ),
    choice: message(
      'Your choice',
      'You may decline the face checks, or withdraw later, at no cost to your exam. An invigilator then checks your card and supervises you in person. The camera still moves the figure and looks for phones and books. Software never turns you away. Ask the exam office to see or erase your data.',
    ),
    keepCapture:
      'Optional: the centre may keep a picture from this check-in with my record, and train its own face checks on it.',
    agree: 'I agree, check me in',
    decline: 'I decline the face checks',
    covering: 'I wear a face covering',
    haveCode: 'I have a seat code',
  },
  checking: 'Checking…',
  code: {
    ...message('Type your seat code', 'It was shown to you at reception.'),
    hubAway: 'Codes cannot be checked just now. Choose “Start over” and check in here.',
    label: 'Seat code',
    refused: 'That code is not known, or has been used. Check it and try again.',
  },
  card: {
    ...message('Hold up your card', 'Show its front to the camera, with your fingers clear of the number.'),
    caption: 'Your card is read at this centre. The proctor never sees it.',
    label: 'Or scan it, or type your student number',
    refused: 'That number is not on the list for this exam. Check it and try again.',
    advice: {
      starting: message('The camera is starting', 'If no picture comes, ask the invigilator.'),
      'no-camera': message('The camera is not working', 'Type your student number, or ask the invigilator.'),
      'no-card': message('Bring your card into the outline', 'About a hand’s length from the camera is right.'),
      blurred: message('Hold it still', 'If it stays blurred, move it a little further away.'),
      clear: message('Reading your card', 'Keep it there. Tilt it a little if a light shines on it.'),
      'hub-away': message('Cards cannot be checked just now', 'Scan your card or type your number below.'),
    },
  },
  face: {
    ...message(
      'Check your face',
      'You will be asked five times to turn your head, or to look at a dot with your eyes alone. Come back to the middle after each.',
    ),
    again: 'Let’s try the face check again',
    caption: 'A few pictures of your face go to this centre. The proctor never sees them.',
    start: 'Start face check',
    otherWays: message(
      'I need another way',
      'Each also asks you to close your eyes for a moment. A screen reader says every step.',
    ),
    eyesOnly: 'Without turning my head',
    headOnly: 'Without following a dot',
    progress: 'Moves made',
  },
  cues: {
    rest: message('Look here', 'Face the screen and keep still.'),
    'turn-left': message('Turn your head left', 'Then turn back.'),
    'turn-right': message('Turn your head right', 'Then turn back.'),
    'look-left': message('Eyes only: look left', 'At the dot, with your head still.'),
    'look-right': message('Eyes only: look right', 'At the dot, with your head still.'),
    'close-eyes': message('Close your eyes', 'Count to two, then open them.'),
  },
  invigilator: {
    ...message('An invigilator will admit you', 'Raise your hand, and keep your card ready.'),
    inPerson: 'You will be supervised in person, with no face checks.',
    noBlame: 'This is not held against you.',
    receptionOffline: 'Reception is offline, so go to your seat and check in there.',
    form: message(
      'For the invigilator',
      'This seat cannot reach the hub. Check the candidate’s card, then admit them provisionally.',
    ),
    studentId: 'Student number',
    code: 'The sitting’s code',
    admit: 'Admit',
    refused: 'That is not this sitting’s code.',
    locked: 'Too many wrong codes. Wait, then try again.',
  },
  seatCode: {
    title: 'Your seat code',
    detail: (minutes: number): string =>
      `Go to your seat, choose “I have a seat code” and type it. It works once, in the next ${minutes} minutes.`,
    noted: 'I have noted it',
  },
  advice: {
    starting: message('The camera is starting', 'If no picture comes, ask the invigilator.'),
    'no-camera': message('The camera is not working', 'Check that nothing covers it, or ask the invigilator.'),
    'too-dark': message('The picture is too dark', 'Ask the invigilator for more light in front of you.'),
    'no-face': message('The camera cannot see your face', 'Sit in front of the screen and look at it.'),
    'too-near': message('Sit a little further back', 'About an arm’s length from the screen is right.'),
    'too-far': message('Come a little closer', 'About an arm’s length from the screen is right.'),
    'move-left': message('Move a little to your left', 'Bring your face into the outline.'),
    'move-right': message('Move a little to your right', 'Bring your face into the outline.'),
    'too-high': message('You are high in the picture', 'Tilt the camera up, or lower your chair.'),
    'too-low': message('You are low in the picture', 'Tilt the camera down, or raise your chair.'),
    'someone-else': message(
      'Someone else is in view',
      'A neighbour at their own desk is fine. Anyone nearer should step away.',
    ),
    'well-seated': message('You are well placed', 'Stay as you are, and start when you are ready.'),
  },
  seating: {
    ...message('Get comfortable', 'Sit the way you will during the exam, with your face in the outline.'),
    poor: message(
      'Let’s try once more',
      'The camera could not follow your eyes well enough. Look right at each dot until it moves on.',
    ),
    interrupted: message(
      'The dots were interrupted',
      'Stay in full screen until the last dot. You can start again now.',
    ),
    caption: 'The proctor never sees this picture.',
    next: 'Next, the screen goes dark and 25 dots appear one after another. Look at each until it moves on. It takes about 40 seconds.',
    start: 'Start calibration',
    fullScreenRefused: 'The browser refused full screen. Ask the invigilator.',
    cannot: message(
      'I cannot do the calibration',
      'You can sit your exam without it. The proctor is told that this seat is not calibrated.',
    ),
    skip: 'Go on without calibration',
    dot: (number: number, count: number): string => `Dot ${number} of ${count}`,
    error: (cm: string): string => `It was ${cm} cm from the dots on average.`,
  },
  grades: {
    good: {
      ...message('Calibration is good', 'This seat can tell where on the screen you are looking.'),
      label: 'Eyes calibrated',
    },
    fair: {
      ...message(
        'Calibration is good enough',
        'This seat follows your eyes roughly, so it allows a wider margin around the screen.',
      ),
      label: 'Eyes calibrated roughly',
    },
    'head-pose': {
      ...message(
        'We will follow your head instead',
        'The camera could not follow your eyes, as can happen with glasses or in some light. This is not held against you. The proctor is told that only the direction of your head is used.',
      ),
      label: 'Head direction only',
    },
    uncalibrated: {
      ...message(
        'We will go on without calibration',
        'The dots were not completed, and cannot be shown again. This seat goes by how you sat at first, and the proctor is told that it is not calibrated.',
      ),
      label: 'Not calibrated',
    },
  },
  ready: {
    title: 'You are ready',
    avatar: 'The drawn figure that stands for you',
    caption: 'What the proctor sees of you, live. They are not told your name or seat.',
    inPerson: 'Supervised in person',
    clips: (inPerson: boolean, showEyes: boolean): string =>
      `If something looks unusual, such as ${inPerson ? 'a phone' : 'a long look away'}, the proctor gets a short clip ${showEyes ? 'from the camera, with your face covered but your eyes visible' : 'of this figure'}. A person, never the software, decides what it means.`,
    untilOpened: (minutes: number): string =>
      `Flags begin when you open the exam, or once it has been open to you for ${minutes} minutes.`,
    untilStarted: 'Nothing that you do is flagged until the exam starts.',
    open: 'Open the exam',
    return: 'Return to the exam',
    notYet: 'You can open it once it starts.',
    noSite: 'The invigilator will tell you how to start the exam.',
    otherWindow: 'It opens in another window. Keep this one in view for the time and your messages.',
    siteDown: 'The exam’s site could not be reached. Try again, and raise your hand if it fails.',
  },
  waiting: {
    connecting: message('One moment', 'Connecting to this seat.'),
    lost: message('This seat is not answering', 'Trying again. If this stays, tell the invigilator.'),
    refused: message('This link is no longer valid', 'Ask the invigilator to open this seat’s page again.'),
    vacant: message('This seat is not in use', 'Its camera is off. Ask the invigilator where to check in.'),
    leaving: message('One moment', 'The invigilator has made a change at this seat.'),
    checking: message('Checking you in', 'This takes a moment.'),
    dots: message('The dots are not on this page', 'If they were interrupted, you can start again shortly.'),
    scoring: message('Working out your calibration', 'This takes a moment.'),
  },
  farewell: {
    finished: message('You have finished', 'The camera is off, and this seat has forgotten you. Please leave quietly.'),
    ended: message(
      'Your exam has ended',
      'The invigilator has finished it, or ended the sitting. The camera is off. Please leave quietly, or see the invigilator first if you had not submitted.',
    ),
    moved: (seat: string): Message =>
      message(
        `Please go to seat ${seat}`,
        'The invigilator has moved you. Your exam goes on there: you do not check in again, but you sign in to the exam’s site again.',
      ),
    unknown: message(
      'Your exam is no longer at this seat',
      'The camera is off. Raise your hand, and the invigilator will tell you where to go.',
    ),
    closeWindow: 'Sign out of the exam’s site and close its window.',
  },
  covers: {
    break: message(
      'You are on a break',
      'Nothing is flagged, and your time runs on. The invigilator will bring the exam back when you return.',
    ),
    room: message(
      'The exam is paused',
      'Nothing is flagged, and the time in this bar stands still. Please stay seated.',
    ),
    recheck: message('Welcome back', 'Look at the screen for a moment, while the camera checks that it is you.'),
    stranded: 'This seat has lost its link to the invigilator’s console. Ask the invigilator before you go on.',
    resume: 'Go on with the exam',
  },
  bar: {
    name: 'Exam bar',
    states: {
      starting: 'Starting',
      waiting: 'Getting ready',
      on: 'Monitoring',
      paused: 'Paused',
      off: 'Not monitored: tell the invigilator',
    },
    hubAway: 'Offline: to call the invigilator, raise your real hand.',
    startsIn: (time: string): string => `Starts in ${time}`,
    left: (time: string): string => `${time} left`,
    timeUp: 'Time is up',
    ownTimer:
      'The exam site’s own timer is separate. Extra time and pauses change only the time in this bar, so ask the invigilator if the two differ. Nothing here closes your exam when time is up.',
    timeAdded: (minutes: number): string =>
      `You have ${minutes} min more. Tell the invigilator if the exam site’s own timer does not show it.`,
    timeTakenBack: (minutes: number): string => `Your extra time has been corrected: ${minutes} min less.`,
    password: 'Quiz password',
    calibrate: 'Calibrate',
    messages: 'Messages',
    noMessages: 'No messages yet.',
    to: { room: 'To everyone', candidate: 'To you' },
    raiseHand: 'Raise hand',
    lowerHand: 'Lower hand',
    more: 'More',
    about: 'About this exam',
    time: 'Time',
    permitted: 'You may use',
    nothingPermitted: 'Nothing but this computer',
    materials: {
      paper: 'Paper',
      calculator: 'Calculator',
      dictionary: 'Dictionary',
      'formula-sheet': 'Formula sheet',
      notes: 'Notes',
      textbook: 'Textbook',
      drink: 'A drink',
    },
    moveBar: 'Move the bar to the other edge',
    withdrawal: message(
      'Withdraw from the face checks',
      'The checks stop at once, and the pictures taken for them are deleted. An invigilator will supervise you in person for the rest of the exam.',
    ),
    withdraw: 'Withdraw my consent',
    finish: 'Finish',
    finishing: message(
      'Finish your exam?',
      'Submit your answers on the exam’s site first: this does not submit them. Monitoring stops, and you cannot come back to the exam from here.',
    ),
    confirmFinish: 'I have submitted, finish',
    cancel: 'Not now',
    close: 'Close',
  },
};

export type Words = typeof en;
