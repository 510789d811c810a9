// Everything that a converted page calls.
#import "derivations.typ": *

#let accent-colour = colour("accent")
#let titled(tint, body) = text(fill: tint, weight: "bold", body)

// A link where this PDF holds the target. Elsewhere the words stand alone, with where to look.
#let reference(id, body, elsewhere: none) = context {
  let found = query(label(id))
  if found.len() > 0 { link(found.first().location(), body) } else { body + elsewhere }
}

#let chapter(page-id, id, number, noun, title) = {
  pagebreak(weak: true)
  heading(level: 1, numbering: if number != none { (..) => number }, supplement: [#noun], title)
  anchor(page-id) + anchor(id)
}

#let section(level, number, title, id: none) = {
  let numbering = if number != none { (..) => number }
  let shown = heading(level: level, numbering: numbering, outlined: level <= 2, bookmarked: true, title)
  if id == none { shown } else [#shown#label(id)]
}

#let run-in(title) = block(sticky: true, above: 1.4em, below: 0.8em, titled(accent-colour, title))
#let divider() = align(center, line(length: 30%, stroke: 0.5pt + muted))
#let aside(body) = pad(left: indent, quiet(body))
#let work-cited(body) = block(spacing: 0.7em, par(hanging-indent: 1.5em, text(size: 0.92em, body)))
#let side-by-side(count, cells) = grid(columns: (1fr,) * count, gutter: 1.2em, ..cells)

#let callout-tints = (
  note: "blue", tip: "green", warning: "orange", caution: "orange", important: "red",
)

#let statement(kind, name, title, body, id: none) = {
  let head(tint) = block(sticky: true, below: 0.75em, {
    anchor(id)
    titled(tint, if name == none { title } else { name })
    if name != none and title != none { h(0.7em) + emph(title) }
  })
  if kind in callout-tints {
    let tint = colour(callout-tints.at(kind))
    let style = (fill: tint.lighten(95%), stroke: (left: 2pt + tint), inset: (x: 1em, y: 0.9em))
    block(width: 100%, spacing: 1.4em, ..style, head(tint) + body)
  } else if kind == "solution" {
    block(width: 100%, above: 1.1em, below: 1.5em, text(size: 0.95em, head(muted) + body))
  } else {
    block(width: 100%, spacing: 1.5em, head(accent-colour) + body)
  }
}

// At its own size, or the size asked for, but never wider than its place or taller than a page.
#let picture(drawn, width: auto, height: auto) = box(layout(region => {
  let sized(width, height) = {
    set image(width: width, height: height, fit: "contain")
    drawn
  }
  let resolved(size, whole) = if type(size) == ratio { size * whole } else { size }
  let tallest = 0.75 * text-height
  let wanted = measure(sized(resolved(width, region.width), resolved(height, tallest)))
  let factor = calc.min(1, region.width / wanted.width, tallest / wanted.height)
  sized(factor * wanted.width, factor * wanted.height)
}))

// A figure that the tool drew has type as large as the text's, which would be too loud.
#let plotted(drawn) = context picture(drawn, width: 0.8 * measure(drawn).width)

#let captioned(name, caption, body, id: none, above: false) = {
  let words = if name != none { titled(accent-colour, name) + h(0.7em) } + caption
  show figure: set block(breakable: above, spacing: 1.5em)
  show figure.caption: it => block(sticky: above, inset: (x: 1.2em), {
    align(left, text(size: 0.9em, it.body))
  })
  figure(
    anchor(id) + body,
    kind: if above { table } else { image },
    numbering: none,
    outlined: false,
    gap: 0.8em,
    caption: if words != none { figure.caption(position: if above { top } else { bottom }, words) },
  )
}

// Columns share the width as in a browser: each gets at least its widest word or formula, and the
// type shrinks if even that is too much.
#let column-widths(rows, count, room) = {
  let padding = 1.2em.to-absolute()
  let plain = rows.filter(row => row.len() == count)
  let widths(prepare) = range(count).map(column => padding + 1pt + calc.max(
    0pt, ..plain.map(row => measure(prepare(row.at(column).body)).width),
  ))
  let most = widths(body => body)
  if most.sum() <= room { return ((auto,) * count, room) }
  let least = widths(body => {
    show [ ].func(): linebreak()
    show text: it => if " " in it.text { it.text.split(" ").join(linebreak()) } else { it }
    body
  }).zip(most).map(((low, high)) => calc.min(high, calc.max(low, 4 * padding)))
  let share = if least.sum() >= room { 0 } else { (room - least.sum()) / (most.sum() - least.sum()) }
  let chosen = least.zip(most).map(((low, high)) => low + share * (high - low))
  (chosen.map(each => each / 1pt * 1fr), chosen.sum())
}

#let tabular(aligns, head, rows) = text(size: 0.92em, layout(region => {
  set par(justify: false)
  let head = head.map(row => row.map(cell => cell + (body: text(weight: "bold", cell.body))))
  let (columns, wanted) = column-widths(head + rows, aligns.len(), region.width)
  let cells(rows) = rows.map(row => {
    let is-essay = row.any(cell => measure(cell.body).width > 8 * region.width)
    row.map(cell => table.cell(
      colspan: cell.at("columns", default: 1),
      rowspan: cell.at("rows", default: 1),
      breakable: is-essay,
      cell.body,
    ))
  }).flatten()
  let drawn = table(
    columns: columns,
    align: aligns.map(each => each + horizon),
    stroke: none,
    inset: (x: 0.6em, y: 0.5em),
    table.hline(stroke: 0.8pt),
    ..if head.len() > 0 { (table.header(..cells(head), table.hline(stroke: 0.4pt)),) },
    ..cells(rows),
    table.hline(stroke: 0.8pt),
  )
  let is-long = rows.len() > 30 or measure(drawn, width: region.width).height > 0.65 * region.height
  align(center, block(breakable: is-long, spacing: 1.3em, shrunk(wanted - 0.01pt, region.width, drawn)))
}))

// A formula in a table has full-size fractions, and room for them.
#let cell-maths(formula) = {
  set par(leading: 0pt)
  math.equation(alt: formula.alt, math.display(formula.body.body))
}

#let remark(lead, body) = block(
  width: 100%, inset: (left: 0.9em), spacing: 1.35em, quiet(text(weight: "bold", lead) + " " + body),
)

#let sheet-entry(title, formula, where: none, given: none, verdict: none, id: none) = block(
  breakable: false, width: 100%, spacing: 0pt, inset: (y: 0.7em), stroke: (top: 0.3pt + colour("grid")),
  grid(
    columns: (27%, 1fr, 1em),
    column-gutter: 0.8em,
    align: horizon,
    {
      set par(justify: false, leading: 0.5em)
      text(size: 0.9em, reference(id, title))
    },
    layout(region => {
      set par(justify: false)
      show math.equation.where(block: true): set align(left)
      let lines = broken(formula, 1.06 * region.width, region.width - indent.to-absolute())
      fitted(formula.alt, stacked(lines), region.width)
      if where != none { block(above: 0.9em, text(size: 0.92em, where)) }
      if given != none { block(above: 0.7em, quiet(given)) }
    }),
    mark(verdict),
  ),
)

#let counterexample(words, joint) = {
  titled(colour("red"), "Counterexample.") + " " + words + joint
}

#let ledger-totals(counts) = tabular(
  (left, right, left),
  (("Mark", "Lines", "Meaning").map(body => (body: body)),),
  counts.map(((name, count, meaning)) => (mark(name) + [~#name], str(count), meaning).map(body => (body: body))),
)

#let ledger-rows(rows) = text(size: 0.92em, {
  set par(justify: false)
  table(
    columns: (5fr, 3fr, 2fr),
    stroke: (top: 0.3pt + colour("grid"), rest: none),
    inset: (left: 0pt, right: 0.8em, y: 0.45em),
    ..rows.map(row => (reference(row.id, row.title), row.marks.map(mark).join(" "), quiet(row.overall))).flatten(),
  )
})
