// A derivation: lines aligned at their relations, each with its reason and a mark of its verdict.
#import "mathematics.typ": *

#let muted = colour("muted")
#let quiet(body) = text(size: 0.84em, fill: muted, body)

#let sign-of(verdict) = {
  let (sign, tint, ..) = setup.marks.at(verdict)
  text(font: "DejaVu Sans Mono", size: 9.5pt, fill: colour(tint), sign)
}

// The metadata is for the legend at the foot of the page.
#let mark(verdict) = box(width: 0.9em, {
  figure(alt: setup.marks.at(verdict).words, sign-of(verdict))
}) + [#metadata(verdict)<mark>]

#let inline-line(alt, body) = math.equation(alt: alt, math.display(body))

// Where the relations stand. A left side too wide for that column gets a line of its own.
// A chain needs a fifth of the width for its reasons.
#let columns-of(chains, room) = {
  let suits(chain, column) = (
    chain.left <= column and (column + chain.right <= 0.8 * room or column <= 0.13 * room)
  )
  let short = chains.filter(chain => chain.left <= 0.33 * room and suits(chain, chain.left))
  let shared = calc.max(0pt, ..short.map(chain => chain.left))
  chains.map(chain => {
    if suits(chain, shared) and chain.left > 0pt { return shared }
    let stays = chain in short or chain.length == 1 and chain.left + chain.right <= room
    if stays { chain.left } else { indent.to-absolute() }
  })
}

#let chains-of(lines) = {
  let chains = ()
  for line in lines {
    let right = width-of(nothing + line.right.body.body)
    if line.continues and chains.len() > 0 {
      chains.last().length += 1
      chains.last().right = calc.max(chains.last().right, right)
    } else {
      let left = if line.left == none { 0pt } else { width-of(line.left.body.body) }
      chains.push((left: left, right: right, length: 1))
    }
  }
  chains
}

#let derivation-line(line, column, width, room) = {
  let step = indent.to-absolute()
  let left = if line.left == none { 0pt } else { width-of(line.left.body.body) }
  let ending = {
    if line.number != none { h(0.8em) + [(#line.number)] }
    h(0.5em) + mark(line.mark)
  }
  let own-room = width - measure(ending).width - 2pt
  let (lead, alt) = (h(column), line.right.alt)
  if left > column {
    let above = stacked(broken(line.left, room, room - step))
    block(sticky: true, below: 0.6em, fitted(line.left.alt, above, room))
  } else if line.left != none {
    (lead, alt) = (h(column - left) + line.left.body.body, line.left.alt + " " + alt)
  }
  let rows = broken(line.right, 1.04 * (room - column) - step / 4, room - column - step)
  if line.related { rows.first() = nothing + rows.first() }
  let body = if rows.len() == 1 { lead + rows.first() } else { stacked(rows, lead: lead) }
  let tint = colour(setup.marks.at(line.mark).tint)
  let flag = if line.flag != "" { text(fill: tint, weight: "bold", line.flag) + " " }
  let reason = quiet(flag + line.reason)
  let spare = own-room - width-of(body) - step * 0.7
  let needed = measure(reason).width
  let reason-in(width) = {
    let lines = block(width: width, align(right, par(leading: 0.4em, reason)))
    box(baseline: measure(lines).height / 2 - 0.28em, lines)
  }
  let beside = needed <= spare or (spare >= 0.17 * width and needed <= 1.8 * spare)
  if rows.len() == 1 and (beside or needed == 0pt) and width-of(body) <= own-room {
    let shown = if needed == 0pt { none } else { reason-in(calc.min(needed + 1pt, spare)) }
    block(width: 100%, inline-line(alt, body) + h(1fr) + shown + ending)
  } else {
    block(below: 0.5em, fitted(alt, body, room))
    block(width: 100%, above: 0.5em, h(1fr) + reason-in(calc.min(needed + 1pt, 0.8 * own-room)) + ending)
  }
}

#let derivation-lines(lines) = layout(region => {
  set par(justify: false, leading: 0pt)
  show math.equation.where(block: true): set align(left)
  show math.equation.where(block: true): set par(leading: 0.6em)
  set text(hyphenate: false)
  let room = region.width - 1.6em.to-absolute()
  let chains = chains-of(lines)
  let columns = chains.zip(columns-of(chains, room)).map(((chain, at)) => (at,) * chain.length)
  for (index, (line, column)) in lines.zip(columns.flatten()).enumerate() {
    let keeps-next = index < lines.len() - 1 and (index == 0 or index == lines.len() - 2 or lines.len() <= 4)
    block(breakable: false, sticky: keeps-next, width: 100%, spacing: 0.95em, {
      anchor(line.id)
      derivation-line(line, column, region.width, room)
      if line.note != none {
        set par(leading: 0.55em)
        block(above: 0.8em, inset: (left: indent), text(size: 0.9em, line.note))
      }
    })
  }
})

#let derivation(title, lines, id: none, given: none, footer: none, tint: "accent") = block(
  width: 100%,
  spacing: 1.4em,
  inset: (left: 0.9em, y: 0.35em),
  stroke: (left: 1.2pt + colour(tint).lighten(45%)),
  {
    set par(justify: false)
    block(sticky: true, below: 1em, {
      anchor(id)
      text(fill: colour(tint), weight: "bold", title)
      if given != none { block(above: 0.7em, quiet(given)) }
    })
    derivation-lines(lines)
    if footer != none { block(above: 0.9em, quiet(footer)) }
  },
)
