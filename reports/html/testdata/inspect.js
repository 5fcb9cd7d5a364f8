// Gives a page's visible text, and what is wrong with its layout in the present view.
(() => {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page scrolls sideways, to ${root.scrollWidth} px`);

  for (const e of document.querySelectorAll("script, img, iframe, object, embed, link, form, [onerror], [onload]")) {
    faults.push(`active element: ${e.outerHTML.slice(0, 80)}`);
  }
  for (const e of document.querySelectorAll("h1, h2, h3, h4, p, li, dt, dd, th, td, pre")) {
    if (e.scrollWidth > e.clientWidth + 1) faults.push(`text spills from its box: ${e.textContent.slice(0, 40)}`);
  }

  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const ground = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour.startsWith("rgb(") ? luminance(colour) : e.parentElement ? ground(e.parentElement) : 1;
  };
  const faint = (colour, e) => {
    const [a, b] = [luminance(colour) + 0.05, ground(e) + 0.05];
    return Math.max(a / b, b / a) < 4.5; // the contrast that WCAG asks of text
  };
  const print = matchMedia("print").matches;
  const dark = !print && matchMedia("(prefers-color-scheme: dark)").matches;
  if (dark ? ground(document.body) > 0.1 : ground(document.body) < 0.9) faults.push(`the page is not ${dark ? "dark" : "white"}`);
  for (const e of document.querySelectorAll("h1, h2, p, li, dt, dd, th, td, a, .badge, figcaption")) {
    if (faint(getComputedStyle(e).color, e)) faults.push(`faint text: ${e.textContent.slice(0, 40)}`);
  }

  for (const e of document.querySelectorAll("td")) {
    if (/^(pass|FAIL|confirmed)/.test(e.textContent) && e.getBoundingClientRect().right > root.clientWidth) {
      faults.push(`a result is out of view: ${e.textContent}`);
    }
  }
  for (const e of print ? document.querySelectorAll(".scroll") : []) {
    if (e.scrollWidth > e.clientWidth + 1) faults.push(`a table runs past its column: ${e.textContent.slice(0, 40)}`);
  }

  const slack = 1.5; // a line's box is a little taller than its letters
  let text = document.body.innerText;
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    if (frame.width === 0) continue;
    const labels = [...svg.querySelectorAll("text")].map((e) => ({ words: e.textContent, box: e.getBoundingClientRect(), e }));
    labels.forEach(({ words, box, e }, i) => {
      text += "\n" + words;
      const { a, b } = e.getScreenCTM();
      if (parseFloat(getComputedStyle(e).fontSize) * Math.hypot(a, b) < 9) faults.push(`label is too small to read: ${words}`);
      if (faint(getComputedStyle(e).fill, e)) faults.push(`faint label: ${words}`);
      if (Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom) > slack) {
        faults.push(`label is cut off: ${words}`);
      }
      for (const other of labels.slice(0, i)) {
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        if (across > 0 && down > slack) faults.push(`labels overlap: ${other.words} and ${words}`);
      }
    });
  }
  return { faults, text, width: innerWidth };
})();
