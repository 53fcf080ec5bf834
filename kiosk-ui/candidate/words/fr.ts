import { message, type Words } from './en.ts';

export const fr: Words = {
  languageName: 'Français',
  pageTitle: 'Votre poste · Invigil',
  steps: 'Étapes',
  stages: {
    consent: 'Consentement',
    checkIn: 'Identification',
    seating: 'Installation',
    calibration: 'Calibrage',
    exam: 'Examen',
  },
  continue: 'Continuer',
  startOver: 'Recommencer',
  askInvigilator: 'Appeler un surveillant',
  noPicture: 'Pas d’image',
  mirror: 'Vous, comme dans un miroir',

  notice: {
    title: 'Avant de vous identifier',
    identity: (days) =>
      message(
        'Vérification de votre identité',
        `La caméra lit votre carte. Un logiciel de ce centre compare votre visage à votre photo, maintenant puis environ une fois par minute pendant l’examen. Ces images et ces mesures de votre visage sont des données biométriques. Elles restent au centre, chiffrées, et sont supprimées après ${days} ${days === 1 ? 'jour' : 'jours'}, ou plus tard si un dossier sur votre examen est encore conservé.`,
      ),
    during: (clipsShowEyes) =>
      message(
        'Pendant l’examen',
        `Un télésurveillant voit un personnage dessiné qui bouge comme vous, sans connaître votre nom ni votre place. Si quelque chose paraît inhabituel, ${clipsShowEyes ? 'il reçoit un extrait où votre visage est masqué mais vos yeux visibles, et ' : ''}quelques secondes de vidéo sont conservées sous clé. Seul un responsable des examens peut les ouvrir, pour un dossier qui lui a été transmis, et chaque ouverture est consignée.`,
      ),
    choice: message(
      'Votre choix',
      'Vous pouvez refuser les vérifications du visage, ou retirer votre accord plus tard, sans conséquence pour votre examen. Un surveillant vérifie alors votre carte et vous surveille sur place. La caméra continue d’animer le personnage et de repérer téléphones et livres. Le logiciel ne vous refuse jamais l’accès. Pour consulter ou effacer vos données, adressez-vous au service des examens.',
    ),
    keepCapture:
      'Facultatif : le centre peut garder dans mon dossier une image de cette identification, et s’en servir pour entraîner ses propres vérifications du visage.',
    agree: 'J’accepte, m’identifier',
    decline: 'Je refuse les vérifications du visage',
    covering: 'Mon visage est couvert',
    haveCode: 'J’ai un code de poste',
  },
  checking: 'Vérification…',
  code: {
    ...message('Saisissez votre code de poste', 'Il vous a été montré à l’accueil.'),
    hubAway:
      'Les codes ne peuvent pas être vérifiés pour l’instant. Choisissez « Recommencer » et identifiez-vous ici.',
    label: 'Code de poste',
    refused: 'Ce code est inconnu ou a déjà servi. Vérifiez-le et réessayez.',
  },
  card: {
    ...message('Présentez votre carte', 'Montrez son recto à la caméra, sans cacher le numéro avec vos doigts.'),
    caption: 'Votre carte est lue dans ce centre. Le télésurveillant ne la voit jamais.',
    label: 'Ou scannez-la, ou saisissez votre numéro',
    refused: 'Ce numéro n’est pas sur la liste de cet examen. Vérifiez-le et réessayez.',
    advice: {
      starting: message('La caméra démarre', 'Si aucune image n’apparaît, appelez le surveillant.'),
      'no-camera': message(
        'La caméra ne fonctionne pas',
        'Saisissez votre numéro d’étudiant, ou appelez le surveillant.',
      ),
      'no-card': message('Placez votre carte dans le cadre', 'À une vingtaine de centimètres de la caméra.'),
      blurred: message('Ne la bougez plus', 'Si elle reste floue, éloignez-la un peu.'),
      clear: message('Lecture de votre carte', 'Gardez-la ainsi. Inclinez-la un peu en cas de reflet.'),
      'hub-away': message(
        'Lecture des cartes indisponible',
        'Scannez votre carte ou saisissez votre numéro ci-dessous.',
      ),
    },
  },
  face: {
    ...message(
      'Vérification du visage',
      'Cinq fois, vous devrez tourner la tête, ou regarder un point en ne bougeant que les yeux. Revenez au centre à chaque fois.',
    ),
    again: 'Reprenons la vérification',
    caption: 'Quelques images de votre visage vont à ce centre. Le télésurveillant ne les voit jamais.',
    start: 'Lancer la vérification',
    otherWays: message(
      'Il me faut une autre méthode',
      'Chacune demande aussi de fermer les yeux un instant. Un lecteur d’écran annonce chaque étape.',
    ),
    eyesOnly: 'Sans tourner la tête',
    headOnly: 'Sans suivre de point',
    progress: 'Mouvements effectués',
  },
  cues: {
    rest: message('Regardez ici', 'Faites face à l’écran et ne bougez plus.'),
    'turn-left': message('Tournez la tête à gauche', 'Puis revenez.'),
    'turn-right': message('Tournez la tête à droite', 'Puis revenez.'),
    'look-left': message('Les yeux seuls : à gauche', 'Regardez le point sans bouger la tête.'),
    'look-right': message('Les yeux seuls : à droite', 'Regardez le point sans bouger la tête.'),
    'close-eyes': message('Fermez les yeux', 'Comptez jusqu’à deux, puis rouvrez-les.'),
  },
  invigilator: {
    ...message('Un surveillant va vous admettre', 'Levez la main et préparez votre carte.'),
    inPerson: 'La surveillance se fera sur place, sans vérification du visage.',
    noBlame: 'Cela ne sera pas retenu contre vous.',
    receptionOffline: 'L’accueil est hors ligne : allez à votre poste pour vous y identifier.',
    form: message(
      'Pour le surveillant',
      'Ce poste ne peut pas joindre le serveur. Vérifiez la carte, puis admettez la personne à titre provisoire.',
    ),
    studentId: 'Numéro d’étudiant',
    code: 'Code de la session',
    admit: 'Admettre',
    refused: 'Ce n’est pas le code de cette session.',
    locked: 'Trop de codes erronés. Patientez, puis réessayez.',
  },
  seatCode: {
    title: 'Votre code de poste',
    detail: (minutes) =>
      `Allez à votre poste, choisissez « J’ai un code de poste » et saisissez-le. Il ne sert qu’une fois, dans les ${minutes} minutes.`,
    noted: 'Je l’ai noté',
  },
  advice: {
    starting: message('La caméra démarre', 'Si aucune image n’apparaît, appelez le surveillant.'),
    'no-camera': message('La caméra ne fonctionne pas', 'Vérifiez que rien ne la couvre, ou appelez le surveillant.'),
    'too-dark': message('L’image est trop sombre', 'Demandez au surveillant plus de lumière devant vous.'),
    'no-face': message('La caméra ne voit pas votre visage', 'Asseyez-vous face à l’écran et regardez-le.'),
    'too-near': message('Reculez un peu', 'Tenez-vous à environ une longueur de bras de l’écran.'),
    'too-far': message('Approchez-vous un peu', 'Tenez-vous à environ une longueur de bras de l’écran.'),
    'move-left': message('Décalez-vous un peu à gauche', 'Placez votre visage dans le cadre.'),
    'move-right': message('Décalez-vous un peu à droite', 'Placez votre visage dans le cadre.'),
    'too-high': message('Votre visage est trop haut', 'Relevez la caméra, ou baissez votre siège.'),
    'too-low': message('Votre visage est trop bas', 'Abaissez la caméra, ou montez votre siège.'),
    'someone-else': message(
      'Une autre personne est visible',
      'Un voisin à sa table ne gêne pas. Toute personne plus proche doit s’écarter.',
    ),
    'well-seated': message('Votre position est bonne', 'Restez ainsi, et commencez quand vous voulez.'),
  },
  seating: {
    ...message('Installez-vous', 'Asseyez-vous comme pendant l’examen, le visage dans le cadre.'),
    poor: message(
      'Essayons encore une fois',
      'La caméra n’a pas assez bien suivi vos yeux. Fixez chaque point jusqu’à ce qu’il change de place.',
    ),
    interrupted: message(
      'Le calibrage a été interrompu',
      'Restez en plein écran jusqu’au dernier point. Vous pouvez recommencer.',
    ),
    caption: 'Le télésurveillant ne voit jamais cette image.',
    next: 'L’écran va s’assombrir et 25 points apparaîtront tour à tour. Fixez chacun jusqu’au suivant. Cela prend environ 40 secondes.',
    start: 'Lancer le calibrage',
    fullScreenRefused: 'Le navigateur a refusé le plein écran. Appelez le surveillant.',
    cannot: message(
      'Je ne peux pas faire le calibrage',
      'Vous pouvez passer l’examen sans calibrage. Le télésurveillant en sera informé.',
    ),
    skip: 'Continuer sans calibrage',
    dot: (number, count) => `Point ${number} sur ${count}`,
    error: (cm) => `L’écart moyen aux points était de ${cm} cm.`,
  },
  grades: {
    good: {
      ...message('Le calibrage est bon', 'Ce poste sait où vous regardez sur l’écran.'),
      label: 'Regard calibré',
    },
    fair: {
      ...message(
        'Le calibrage est suffisant',
        'Ce poste suit votre regard approximativement, et tolère donc une marge plus large autour de l’écran.',
      ),
      label: 'Calibrage approximatif',
    },
    'head-pose': {
      ...message(
        'Nous suivrons plutôt votre tête',
        'La caméra n’a pas pu suivre vos yeux, ce qui arrive avec des lunettes ou sous certains éclairages. Cela ne sera pas retenu contre vous. Le télésurveillant sait que seule l’orientation de votre tête est utilisée.',
      ),
      label: 'Orientation de la tête seule',
    },
    uncalibrated: {
      ...message(
        'Nous continuons sans calibrage',
        'Le calibrage n’a pas été terminé et ne peut plus être proposé. Ce poste se fie à votre position de départ, et le télésurveillant sait qu’il n’est pas calibré.',
      ),
      label: 'Non calibré',
    },
  },
  ready: {
    title: 'Tout est prêt',
    avatar: 'Le personnage dessiné qui vous représente',
    caption: 'Ce que le télésurveillant voit de vous, en direct. Il ne connaît ni votre nom ni votre place.',
    inPerson: 'Surveillance sur place',
    clips: (inPerson, showEyes) =>
      `Si quelque chose paraît inhabituel, comme ${inPerson ? 'un téléphone' : 'un long regard de côté'}, le télésurveillant reçoit un court extrait ${showEyes ? 'de la caméra, où votre visage est masqué mais vos yeux visibles' : 'de ce personnage'}. C’est une personne qui en juge, jamais le logiciel.`,
    untilOpened: (minutes) =>
      `Les signalements commencent quand vous ouvrez l’examen, ou ${minutes} minutes après qu’il vous est accessible.`,
    untilStarted: 'Rien de ce que vous faites n’est signalé avant le début de l’examen.',
    open: 'Ouvrir l’examen',
    return: 'Revenir à l’examen',
    notYet: 'Vous pourrez l’ouvrir dès qu’il commencera.',
    noSite: 'Le surveillant vous dira comment commencer l’examen.',
    otherWindow: 'Il s’ouvre dans une autre fenêtre. Gardez celle-ci en vue pour le temps restant et vos messages.',
    siteDown: 'Le site de l’examen est injoignable. Réessayez, et levez la main en cas d’échec.',
  },
  waiting: {
    connecting: message('Un instant', 'Connexion à ce poste.'),
    lost: message('Ce poste ne répond pas', 'Nouvel essai en cours. Si cela dure, prévenez le surveillant.'),
    refused: message('Ce lien n’est plus valable', 'Demandez au surveillant de rouvrir la page de ce poste.'),
    vacant: message(
      'Ce poste n’est pas en service',
      'Sa caméra est éteinte. Demandez au surveillant où vous identifier.',
    ),
    leaving: message('Un instant', 'Le surveillant a fait un changement à ce poste.'),
    checking: message('Identification en cours', 'Cela prend un instant.'),
    dots: message(
      'Les points ne sont pas sur cette page',
      'S’ils ont été interrompus, vous pourrez bientôt recommencer.',
    ),
    scoring: message('Calcul de votre calibrage', 'Cela prend un instant.'),
  },
  farewell: {
    finished: message(
      'Vous avez terminé',
      'La caméra est éteinte et ce poste ne garde rien de vous. Merci de sortir en silence.',
    ),
    ended: message(
      'Votre examen est clos',
      'Le surveillant y a mis fin, ou a clos la séance. La caméra est éteinte. Merci de sortir en silence, ou de voir d’abord le surveillant si vous n’aviez pas envoyé vos réponses.',
    ),
    moved: (seat) =>
      message(
        `Merci de rejoindre le poste ${seat}`,
        'Le surveillant vous a attribué un autre poste. Votre examen s’y poursuit : inutile de vous identifier de nouveau, mais reconnectez-vous au site de l’examen.',
      ),
    unknown: message(
      'Votre examen n’est plus à ce poste',
      'La caméra est éteinte. Levez la main : le surveillant vous dira où aller.',
    ),
    closeWindow: 'Déconnectez-vous du site de l’examen et fermez sa fenêtre.',
  },
  covers: {
    break: message(
      'Vous êtes en pause',
      'Rien n’est signalé, et votre temps continue de s’écouler. Le surveillant rétablira l’examen à votre retour.',
    ),
    room: message(
      'L’examen est suspendu',
      'Rien n’est signalé, et le temps de cette barre est arrêté. Merci de rester à votre place.',
    ),
    recheck: message('Reprenons', 'Regardez l’écran un instant, le temps que la caméra vérifie que c’est bien vous.'),
    stranded: 'Ce poste a perdu sa liaison avec la console du surveillant. Demandez-lui son accord avant de reprendre.',
    resume: 'Reprendre l’examen',
  },
  bar: {
    name: 'Barre d’examen',
    states: {
      starting: 'Démarrage',
      waiting: 'Préparation',
      on: 'Surveillance active',
      off: 'Surveillance arrêtée : prévenez le surveillant',
      paused: 'En pause',
    },
    hubAway: 'Hors ligne : appelez d’un geste.',
    startsIn: (time) => `Début dans ${time}`,
    left: (time) => `Il reste ${time}`,
    timeUp: 'Temps écoulé',
    ownTimer:
      'Le chronomètre du site de l’examen est indépendant. Le temps supplémentaire et les suspensions ne modifient que le temps de cette barre : en cas d’écart, appelez le surveillant. Rien ici ne ferme votre examen quand le temps est écoulé.',
    timeAdded: (minutes) => `Vous avez ${minutes} min de plus. Prévenez le surveillant si le site ne les affiche pas.`,
    timeTakenBack: (minutes) => `Votre temps supplémentaire a été corrigé : ${minutes} min de moins.`,
    password: 'Mot de passe du test',
    calibrate: 'Calibrer',
    messages: 'Messages',
    noMessages: 'Aucun message pour l’instant.',
    to: { room: 'À toute la salle', candidate: 'Pour vous' },
    raiseHand: 'Lever la main',
    lowerHand: 'Baisser la main',
    more: 'Plus',
    about: 'À propos de cet examen',
    time: 'Temps',
    permitted: 'Matériel autorisé',
    nothingPermitted: 'Rien d’autre que cet ordinateur',
    materials: {
      paper: 'Papier',
      calculator: 'Calculatrice',
      dictionary: 'Dictionnaire',
      'formula-sheet': 'Formulaire',
      notes: 'Notes',
      textbook: 'Manuel',
      drink: 'Une boisson',
    },
    moveBar: 'Déplacer la barre vers l’autre bord',
    withdrawal: message(
      'Renoncer aux vérifications du visage',
      'Les vérifications cessent aussitôt et les images prises pour elles sont supprimées. Un surveillant vous surveillera sur place jusqu’à la fin de l’examen.',
    ),
    withdraw: 'Retirer mon consentement',
    finish: 'Terminer',
    finishing: message(
      'Terminer votre examen ?',
      'Envoyez d’abord vos réponses sur le site de l’examen : ce bouton ne les envoie pas. La surveillance s’arrête, et vous ne pourrez plus revenir à l’examen depuis ce poste.',
    ),
    confirmFinish: 'J’ai tout envoyé, terminer',
    cancel: 'Pas maintenant',
    close: 'Fermer',
  },
};
