import type { CalibrationGrade } from '../../protocol/calibration.ts';
import type { CheckInView, LivenessCue, SeatingAdvice, Setback } from '../../protocol/kiosk.ts';
import type { Outage } from './seat-connection.ts';

export interface Message {
  readonly title: string;
  readonly detail: string;
}

export const adviceWording: Record<SeatingAdvice, Message> = {
  starting: { title: 'The camera is starting', detail: 'If no picture comes, ask the invigilator.' },
  'no-camera': { title: 'The camera is not working', detail: 'Check that nothing covers it, or ask the invigilator.' },
  'too-dark': { title: 'The picture is too dark', detail: 'Ask the invigilator for more light in front of you.' },
  'no-face': { title: 'The camera cannot see your face', detail: 'Sit in front of the screen and look at it.' },
  'too-near': { title: 'Sit a little further back', detail: 'About an arm’s length from the screen is right.' },
  'too-far': { title: 'Come a little closer', detail: 'About an arm’s length from the screen is right.' },
  'move-left': { title: 'Move a little to your left', detail: 'Bring your face into the outline.' },
  'move-right': { title: 'Move a little to your right', detail: 'Bring your face into the outline.' },
  'too-high': { title: 'You are high in the picture', detail: 'Tilt the camera up, or lower your chair.' },
  'too-low': { title: 'You are low in the picture', detail: 'Tilt the camera down, or raise your chair.' },
  'someone-else': {
    title: 'Someone else is in view',
    detail: 'A neighbour at their own desk is fine. Anyone nearer should step away.',
  },
  'well-seated': { title: 'You are well placed', detail: 'Stay as you are, and start when you are ready.' },
};

export const cardWording: Record<Extract<CheckInView, { step: 'card' }>['advice'] | 'hub-away', Message> = {
  starting: adviceWording.starting,
  'no-camera': { title: 'The camera is not working', detail: 'Type your student number, or ask the invigilator.' },
  'no-card': { title: 'Bring your card into the outline', detail: 'About a hand’s length from the camera is right.' },
  blurred: { title: 'Hold it still', detail: 'If it stays blurred, move it a little further away.' },
  clear: { title: 'Reading your card', detail: 'Keep it there. Tilt it a little if a light shines on it.' },
  'hub-away': { title: 'Cards cannot be checked just now', detail: 'Scan your card or type your number below.' },
};

export const cueWording: Record<LivenessCue, Message> = {
  rest: { title: 'Look here', detail: 'Face the screen and keep still.' },
  'turn-left': { title: 'Turn your head left', detail: 'Then turn back.' },
  'turn-right': { title: 'Turn your head right', detail: 'Then turn back.' },
  'look-left': { title: 'Eyes only: look left', detail: 'At the dot, with your head still.' },
  'look-right': { title: 'Eyes only: look right', detail: 'At the dot, with your head still.' },
  'close-eyes': { title: 'Close your eyes', detail: 'Count to two, then open them.' },
};

export const setbackWording: Record<Setback, Message> = {
  poor: {
    title: 'Let’s try once more',
    detail: 'The camera could not follow your eyes well enough. Look right at each dot until it moves on.',
  },
  interrupted: {
    title: 'The dots were interrupted',
    detail: 'Stay in full screen until the last dot. You can start again now.',
  },
};

export const gradeWording: Record<CalibrationGrade, Message & { readonly label: string; readonly tone: string }> = {
  good: {
    title: 'Calibration is good',
    detail: 'This seat can tell where on the screen you are looking.',
    label: 'Eyes calibrated',
    tone: 'good',
  },
  fair: {
    title: 'Calibration is good enough',
    detail: 'This seat follows your eyes roughly, so it allows a wider margin around the screen.',
    label: 'Eyes calibrated roughly',
    tone: 'good',
  },
  'head-pose': {
    title: 'We will follow your head instead',
    detail:
      'The camera could not follow your eyes, as can happen with glasses or in some light. This is not held against you. The proctor is told that only the direction of your head is used.',
    label: 'Head direction only',
    tone: 'warning',
  },
  uncalibrated: {
    title: 'We will go on without calibration',
    detail:
      'The dots were not completed, and cannot be shown again. This seat goes by how you sat at first, and the proctor is told that it is not calibrated.',
    label: 'Not calibrated',
    tone: 'warning',
  },
};

export const waitingWording: Record<Outage | 'vacant' | 'checking' | 'dots' | 'scoring', Message> = {
  connecting: { title: 'One moment', detail: 'Connecting to this seat.' },
  lost: { title: 'This seat is not answering', detail: 'Trying again. If this stays, tell the invigilator.' },
  refused: { title: 'This link is no longer valid', detail: 'Ask the invigilator to open this seat’s page again.' },
  vacant: { title: 'Nobody is seated here yet', detail: 'The camera is off until the invigilator seats you.' },
  checking: { title: 'Checking you in', detail: 'This takes a moment.' },
  dots: { title: 'The dots are not on this page', detail: 'If they were interrupted, you can start again shortly.' },
  scoring: { title: 'Working out your calibration', detail: 'This takes a moment.' },
};
