// Gives a page's visible text, and what is wrong with its layout at the present width.
(() => {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page scrolls sideways, to ${root.scrollWidth} px`);

  for (const e of document.querySelectorAll("script, img, iframe, object, embed, link, form, [onerror], [onload]")) {
    faults.push(`active element: ${e.outerHTML.slice(0, 80)}`);
  }
  for (const e of document.querySelectorAll("h1, h2, h3, h4, p, li, dt, dd, th, td")) {
    if (e.scrollWidth > e.clientWidth + 1) faults.push(`text spills from its box: ${e.textContent.slice(0, 40)}`);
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
  return { faults, text };
})();
