// Connects the controls to a MapGenerator. Texts from the user or a link only ever become text nodes.
/* global FIELDS, MapGenerator, fromBase64, inflate, settingsFromFragment, settingsToFragment */
'use strict';

const TYPING_PAUSE_MS = 120;
/** Only a request that takes longer shows that it is at work. */
const PATIENCE_MS = 400;
const MAX_PROBLEMS = 50;
const FIRST_EXAMPLE = 'island';

/** @type {(id: string) => HTMLInputElement} Not all are inputs, but they share what is used here. */
const control = id => /** @type {HTMLInputElement} */ (document.getElementById(id));
const editor = control('text');
const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('picture'));

/** @type {MapGenerator} */
let generator;
/** @type {Example[]} */
let examples = [];
/** @type {Map<string, string>} */
let values = new Map();
/** @type {Settings | null} Those of the picture on the canvas. */
let shown = null;
let typingTimer = 0;

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
const element = (tag, className, ...children) => {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
};

/** @type {(text: string) => void} */
const say = text => {
  control('status').textContent = text;
};

/** @type {() => Settings} A side that is given alone stands for both. */
const readSettings = () => ({
  text: editor.value,
  engine: control('engine').value,
  seed: control('seed').value,
  width: control('width').value || control('height').value,
  height: control('height').value || control('width').value,
  look: control('look').value,
  values: new Map(values),
});

const numberLines = () => {
  control('numbers').textContent = editor.value.split('\n').map((_, index) => index + 1).join('\n');
};

/** @type {(settings: Partial<Settings>) => void} A list falls back on its first choice. */
const writeSettings = settings => {
  for (const name of FIELDS) {
    const field = control(name);
    field.value = settings[name] || '';
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0)
      field.selectedIndex = 0;
  }
  values = settings.values || new Map();
  control('parameters').replaceChildren();
  editor.value = settings.text || '';
  editor.setSelectionRange(0, 0);
  editor.scrollTo(0, 0);
  numberLines();
};

/** @type {(problem: Problem) => boolean} */
const isInEditor = problem => !problem.file && problem.line > 0;

/** @type {(problem: Problem) => void} */
const goTo = ({line, column}) => {
  const lines = editor.value.split('\n').slice(0, line);
  const before = [...lines.pop() || ''].slice(0, Math.max(column - 1, 0)).join('');
  const offset = [...lines, before].join('\n').length;
  editor.focus();
  editor.setSelectionRange(offset, offset);
  editor.scrollTop = line * parseFloat(getComputedStyle(editor).lineHeight) - editor.clientHeight / 2;
};

/** @type {(problem: Problem) => string} */
const kindOf = problem => problem.isError ? 'error' : 'warning';

/** @type {(problem: Problem) => HTMLElement} */
const problemRow = problem => {
  let place = '';
  if (problem.file === '<parameter>')
    place = ' in a parameter';
  else if (problem.line)
    place = ` in line ${problem.line}${problem.file && ` of ${problem.file}`}`;
  const button = element('button', '', element('b', '', `${problem.isError ? 'Error' : 'Warning'}${place}: `),
    element('span', '', problem.message), element('small', '', problem.hint));
  button.onclick = () => isInEditor(problem) && goTo(problem);
  return element('li', kindOf(problem), button);
};

/** @type {(all: Problem[]) => void} */
const showProblems = all => {
  // Checking and generating may both give a warning.
  const problems = [...new Map(all.map(problem => [JSON.stringify(problem), problem])).values()]
    .sort((a, b) => Number(b.isError) - Number(a.isError)).slice(0, MAX_PROBLEMS);
  control('problems').replaceChildren(...problems.map(problemRow));
  control('marks').replaceChildren(...problems.filter(isInEditor).map(problem => {
    const mark = element('div', kindOf(problem));
    mark.style.top = `calc(${problem.line - 1} * var(--row))`;
    return mark;
  }));
  editor.setAttribute('aria-invalid', String(problems.some(problem => problem.isError)));
};

/** @type {(parameter: Parameter) => HTMLElement} */
const parameterRow = ({name, value, comment}) => {
  const input = Object.assign(document.createElement('input'),
    {name, placeholder: value, value: values.get(name) || '', autocomplete: 'off'});
  input.oninput = () => {
    if (input.value.trim())
      values.set(name, input.value.trim());
    else
      values.delete(name);
    updateSoon();
  };
  return element('label', '', input, element('code', '', `$${name}`), comment && element('small', '', comment));
};

/** @type {(parameters: Parameter[]) => void} Equal rows stay, since one may have the focus. */
const showParameters = parameters => {
  const box = control('parameters');
  const key = JSON.stringify(parameters);
  if (box.dataset.key !== key || !box.firstChild)
    box.replaceChildren(...parameters.map(parameterRow));
  box.dataset.key = key;
};

const chooseScaling = () => {
  canvas.classList.toggle('enlarged',
    Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height) * devicePixelRatio > 1.4);
};

/** @type {(settings: Settings, outcome: Outcome, seconds: number) => void} */
const show = (settings, {problems, parameters, picture, size}, seconds) => {
  showProblems(problems);
  if (picture || parameters.length)
    showParameters(parameters);
  canvas.classList.toggle('stale', !picture);
  if (!picture || !size) {
    const line = problems.filter(problem => problem.isError && isInEditor(problem)).map(problem => problem.line)[0];
    say(`Error${line ? ` in line ${line}` : ''}.${shown ? ' This is the last good map.' : ''}`);
    return;
  }

  shown = settings;
  Object.assign(canvas, {width: picture.width, height: picture.height});
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d')).putImageData(picture, 0, 0);
  chooseScaling();
  control('width').placeholder = String(size.width);
  control('height').placeholder = String(size.height);
  control('save-picture').disabled = control('save-map').disabled = false;
  say(`${size.width} × ${size.height}${size.isHex ? ' hexes' : ''} in ${seconds.toFixed(2)} s`);
};

/** @type {(settings: Settings) => Promise<Outcome | null>} Null if it is stopped or overtaken. */
const generate = async settings => {
  const timer = setTimeout(() => {
    say('Generating…');
    canvas.classList.add('stale');
    control('stop').hidden = false;
  }, PATIENCE_MS);
  const outcome = await generator.run(settings);
  clearTimeout(timer);
  control('stop').hidden = true;
  return outcome;
};

/** @type {(isBusy: boolean) => void} */
const setBusy = isBusy => control('stage').setAttribute('aria-busy', String(isBusy));

/** Puts the settings in the address, so that reloading keeps them too. */
const updateAddress = async () => history.replaceState(null, '', await settingsToFragment(readSettings()));

const update = async () => {
  clearTimeout(typingTimer);
  typingTimer = 0;
  const invalid = FIELDS.map(control).find(field => !field.validity.valid);
  if (invalid) {
    generator.stop();
    say(`Check the ${invalid.id}. ${invalid.validationMessage}`);
    await updateAddress();
    setBusy(typingTimer !== 0 || generator.resolve !== null);
    return;
  }

  setBusy(true);
  const settings = readSettings();
  const start = performance.now();
  const [outcome] = await Promise.all([generate(settings), updateAddress()]);
  if (outcome) {
    show(settings, outcome, (performance.now() - start) / 1000);
    setBusy(typingTimer !== 0 || generator.resolve !== null);
  }
};

const updateSoon = () => {
  setBusy(true);
  clearTimeout(typingTimer);
  typingTimer = setTimeout(update, TYPING_PAUSE_MS);
};

/** @type {(step: number) => void} */
const stepSeed = step => {
  control('seed').value = String(Number(control('seed').value) + step | 0);
  updateSoon();
};

/** @type {(blob: Blob, name: string) => void} */
const download = (blob, name) => {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};

/** @type {(suffix: string) => string} */
const fileName = suffix => `map-${shown && shown.seed || 0}${suffix}`;

/** Generates the shown map again, in a worker of its own so that typing does not stop it. */
const downloadMap = async () => {
  const stem = fileName('');
  const own = new MapGenerator(generator.module, generator.url);
  const outcome = shown && await own.run({...shown, look: 'file'});
  own.stop();
  if (outcome && outcome.file)
    download(new Blob([outcome.file.bytes]), stem + outcome.file.suffix);
  else if (outcome)
    showProblems(outcome.problems);
};

const share = async () => {
  await updateAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    say(location.protocol === 'file:' ? 'Copied. Others add the part from # on to their own copy of this page.' :
      'The link is copied.');
  } catch (error) {
    say('Copy the link from the address bar.');
  }
};

/** @type {(name: string) => void} */
const showExample = name => {
  const example = examples.find(candidate => candidate.name === name) || examples[0];
  writeSettings({seed: control('seed').value || '1', look: control('look').value, ...example});
  control('example').value = example.name;
  updateSoon();
};

const followAddress = async () => {
  if (location.hash.length <= 1) {
    showExample(FIRST_EXAMPLE);
    return;
  }
  setBusy(true);
  try {
    writeSettings(await settingsFromFragment(location.hash));
    control('example').value = '';
    update();
  } catch (error) {
    say(error instanceof RangeError ? 'The text in this link is too large. Ask for it as a file.' :
      'This link is damaged or cut short. Ask for it again, or pick an example.');
    setBusy(false);
  }
};

const listExamples = () => {
  for (const label of new Set(examples.map(example => example.group))) {
    const options = examples.filter(example => example.group === label).map(({name}) => new Option(name, name));
    control('example').append(Object.assign(element('optgroup', '', ...options), {label}));
  }
};

const connectControls = () => {
  editor.oninput = () => {
    control('example').value = '';
    numberLines();
    updateSoon();
  };
  editor.onscroll = () => {
    control('lines').style.transform = `translateY(${-editor.scrollTop}px)`;
  };
  for (const name of FIELDS)
    control(name).addEventListener(control(name) instanceof HTMLSelectElement ? 'change' : 'input', updateSoon);
  control('example').onchange = () => {
    // A new entry in the history lets Back return to the text that the example replaces.
    history.pushState(null, '', location.href);
    if (control('example').value)
      showExample(control('example').value);
  };

  control('previous').onclick = () => stepSeed(-1);
  control('next').onclick = () => stepSeed(1);
  document.onkeydown = event => {
    if (event.altKey && (event.key === 'PageUp' || event.key === 'PageDown')) {
      event.preventDefault();
      stepSeed(event.key === 'PageUp' ? -1 : 1);
    }
  };
  control('stop').onclick = () => {
    generator.stop();
    say('Stopped. Any change starts again.');
    setBusy(false);
    editor.focus();
  };

  control('share').onclick = share;
  control('save-picture').onclick = () => canvas.toBlob(blob => blob && download(blob, fileName('.png')));
  control('save-map').onclick = downloadMap;
  control('save-text').onclick = () =>
    download(new Blob([editor.value]), control('engine').value === 'fellmap' ? 'map.recipe' : 'Landscape.txt');
  onhashchange = followAddress;
  onresize = chooseScaling;
};

const start = async () => {
  /** @type {{module: string, worker: string, examples: Example[]}} */
  const data = JSON.parse(control('data').textContent || '');
  const module = await WebAssembly.compile(await inflate(fromBase64(data.module)));
  generator = new MapGenerator(module, URL.createObjectURL(new Blob([data.worker], {type: 'text/javascript'})));
  const builtins = await generator.run(null);
  examples = [...builtins ? builtins.examples : [], ...data.examples];

  listExamples();
  connectControls();
  await followAddress();
};

start().catch(error => say(`This browser cannot run the page. A newer one may. (${error})`));
