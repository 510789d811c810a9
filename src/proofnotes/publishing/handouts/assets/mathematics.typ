// Formulas, broken or fitted so that none is wider than its place.
// A formula is a dictionary from mathematics/formulas.py, with `alt`, `body` and perhaps `parts`.
#let setup = json("/setup.json")

#let colour(name) = rgb(setup.colours.at(name))
// As in a browser, a name that means nothing leaves the formula black.
#let css-colour((name, value)) = rgb(setup.colours.at(name, default: if value == none { "#000" } else { value }))

// What mathematics/typeset.py calls.
#let nothing = math.class("normal", box())
#let gap(width) = h(width)
#let tinted(name, body) = text(fill: css-colour(name), body)
#let resized(factor, body) = text(size: factor * 1em, body)
#let unseen(body) = hide(body)
#let ruled(width, height) = box(width: width, height: height, fill: black)
#let natural(body) = measure(math.equation(block: true, body))
#let strut(body) = context box(height: natural(body).height, baseline: 50% - 0.25em)
#let tall(class, sign, body) = math.class(class, math.lr(sign, size: natural(body).height))
#let framed(body, ..style) = box(
  inset: 0.3em, baseline: 50% - 0.25em, ..style, pdf.artifact(math.equation(block: true, alt: "framed", body)),
)
#let boxed(body) = framed(body, stroke: 0.5pt)
#let shaded(fill, edge, body) = framed(
  body, fill: css-colour(fill), stroke: if edge != none { 0.5pt + css-colour(edge) },
)

#let align-point = $&$.body
#let indent = 2em
#let text-height = setup.text-height * 1pt
#let width-of(body) = natural(body).width

// Type, unlike a scaled box, keeps its baseline and can still break between pages.
#let shrunk(wanted, width, body) = {
  if wanted <= width { body } else { text(size: 0.995em * (width / wanted), body) }
}

#let fitted(alt, body, width, block: true) = shrunk(
  width-of(body), width, math.equation(block: block, alt: alt, body),
)

// The lines of a formula. Each ends at the cheapest break that leaves it reasonably full.
#let broken(formula, first-width, later-width) = {
  if width-of(formula.body.body) <= first-width { return (formula.body.body,) }
  let parts = (formula.parts)().map(((cost, part)) => (cost: cost, body: part.body))
  let widths = parts.map(part => width-of(nothing + part.body))
  let (lines, start) = ((), 0)
  while start < parts.len() {
    let room = if start == 0 { first-width } else { later-width }
    let (used, end, best) = (widths.at(start), start + 1, none)
    while end < parts.len() {
      let cost = parts.at(end).cost + 12 * calc.pow(1 - calc.min(1, used / room), 2)
      if best == none or cost <= best.cost { best = (cost: cost, end: end) }
      used += widths.at(end)
      // A part too wide for any line gains nothing by leaving a short line behind.
      if used > room and (widths.at(end) <= later-width or used - widths.at(end) > 0.2 * room) { break }
      end += 1
    }
    if end < parts.len() { end = best.end }
    let line = parts.slice(start, end).map(part => part.body).join()
    lines.push(if start == 0 { line } else { nothing + line })
    start = end
  }
  lines
}

// Lines one above another, the later ones indented. `lead` goes in front of the first.
#let stacked(lines, lead: none) = (
  lead + align-point + lines.join(linebreak() + align-point + h(indent))
)

#let maths(formula) = if "parts" not in formula {
  math.equation(alt: formula.alt, formula.body.body)
} else {
  context {
    let parts = (formula.parts)().map(((_, part)) => measure(part).width)
    let room = 0.85 * setup.text-width * 1pt
    shrunk(calc.max(..parts), room, math.equation(alt: formula.alt, formula.body.body))
  }
}

#let anchor(id) = if id != none [#metadata(none)#label(id)]

// The rows of a display that is too wide as it stands, or whose rows have tags of their own.
#let rebuilt(rows, width) = {
  let step = indent.to-absolute()
  let left-of(row) = row.at("left", default: none)
  let lefts = rows.map(row => if left-of(row) == none { 0pt } else { width-of(row.left.body.body) })
  let column = calc.max(0pt, ..lefts.filter(each => each <= 0.35 * width))
  if lefts.any(each => each > column) { column = calc.max(column, step) }
  rows.zip(lefts).map(((row, left)) => {
    let right = broken(row, width - column - step / 4, width - column - step)
    if left-of(row) == none { return stacked(right) }
    right.first() = nothing + right.first()
    if left <= column { return stacked(right, lead: h(column - left) + row.left.body.body) }
    let above = broken(row.left, width, width - step).join(linebreak() + align-point + h(indent))
    align-point + h(-column) + above + linebreak() + stacked(right, lead: h(column))
  })
}

#let displayed(formula, number: none, id: none) = block(width: 100%, layout(region => {
  let tag-of(owner) = if owner.at("tag", default: none) != none {
    math.equation(alt: "tag", owner.tag.body)
  }
  let tag = if number != none [(#number)] else { tag-of(formula) }
  let row-tags = formula.rows.map(tag-of)
  let tag-width = calc.max(..(tag, ..row-tags).map(each => measure(each).width))
  let room = region.width - if tag-width > 0pt { tag-width + 1em.to-absolute() } else { 0pt }
  let tagged(body, width, tag) = {
    // Centred on the page where there is room, and otherwise in what the tag leaves.
    let before = calc.max(0pt, calc.min((region.width - width) / 2, room - width))
    block(breakable: false, spacing: 0.7em, grid(
      columns: (before, calc.min(width, room) + 0.1pt, 1fr),
      align: (left, left + horizon, right + horizon),
      [], body, box(tag),
    ))
  }
  show math.equation.where(block: true): set align(left)
  let whole = formula.body.body
  // Rows set one by one can go on to the next page.
  let is-tall = formula.rows.len() > 1 and natural(whole).height > 0.4 * text-height
  if not formula.by-row and not is-tall and width-of(whole) <= 1.04 * room {
    let body = shrunk(natural(whole).height, 0.9 * text-height, fitted(formula.alt, whole, room))
    return tagged(anchor(id) + body, measure(body).width, tag)
  }
  let rows = rebuilt(formula.rows, room)
  let width = calc.max(..rows.map(width-of))
  for (index, row) in rows.enumerate() {
    let alt = if index == 0 { formula.alt } else { "continued" }
    let own = row-tags.at(index)
    let body = shrunk(width, room, math.equation(block: true, alt: alt, row))
    if index == 0 { body = anchor(id) + body }
    tagged(body, width, if own == none and index == rows.len() - 1 { tag } else { own })
  }
}))
