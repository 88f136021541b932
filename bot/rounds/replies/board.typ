// The scoreboard's picture. `boards.py` gives it its data.
#let board = json(bytes(sys.inputs.board))
#let (ink, faint) = (rgb("#111827"), rgb("#5b6472"))
#let fills = (
  first: rgb("#15803d"), solved: rgb("#bbf7d0"), failed: rgb("#fecaca"), pending: rgb("#fde68a"),
  upsolved: rgb("#dbeafe"), empty: auto,
)
#let scripts = (
  "", " Arabic", " Hebrew", " Devanagari", " Bengali", " Tamil", " Telugu", " Kannada", " Malayalam", " Gujarati",
  " Sinhala", " Thai", " Khmer", " Myanmar", " Georgian", " Armenian", " Ethiopic", " CJK SC",
)
#let name-width = 190pt
#let width = 26pt + name-width + 12pt + 54pt * board.columns.len() + 38pt * board.letters.len()

#set page(width: width + 28pt, height: auto, margin: 14pt, fill: white)
#set text(font: (..scripts.map(script => "Noto Sans" + script), "Noto Color Emoji", "DejaVu Sans"), size: 12pt, fill: ink)

// On one line, cut between whole letters. Stacked accents are clipped, so that they cannot reach another row.
#let fitted(words, room) = context {
  let letters = words.clusters()
  let shown = words
  while measure(shown).width > room {
    let _ = letters.pop()
    shown = letters.join("", default: "") + "…"
  }
  // The isolate puts the ellipsis of a right-to-left name at its end.
  box(width: room + 2pt, inset: (y: 7pt), clip: true, "\u{2068}" + shown + "\u{2069}")
}

#let mark(cell) = table.cell(fill: fills.at(cell.kind), {
  set text(fill: if cell.kind == "first" { white } else { ink })
  stack(spacing: 3pt, ..((cell.mark, 11pt, "bold"), (cell.note, 8pt, "regular"))
    .filter(line => line.first() != "")
    .map(((words, size, weight)) => text(size: size, weight: weight, words)))
})

#stack(
  spacing: 4pt,
  text(size: 17pt, weight: "bold", fitted(board.heading, width - 2pt)),
  text(fill: faint, board.subheading),
  table(
    columns: (26pt, name-width + 12pt, ..board.columns.map(_ => 54pt), ..board.letters.map(_ => 38pt)),
    rows: 26pt,
    inset: (x: 2pt),
    align: (x, _) => horizon + if x == 1 { left } else { center },
    stroke: (x, _) => if x > 1 + board.columns.len() { 1pt + white },
    fill: (_, y) => if calc.odd(y) { rgb("#f3f4f6") },
    ..("", "", ..board.columns).map(words => text(size: 10pt, fill: faint, words)),
    ..board.letters.map(strong),
    ..board.rows.map(row => (
      text(fill: faint, row.rank), fitted(row.name, name-width), strong(row.figures.first()), ..row.figures.slice(1),
      ..row.cells.map(mark),
    )).flatten(),
  ),
  v(4pt),
  text(size: 9pt, fill: faint, board.more + if board.letters.len() > 0 {
    " +2: solved after 2 rejected attempts, at that minute. Dark: solved first. ?: being judged or frozen."
  }),
)
