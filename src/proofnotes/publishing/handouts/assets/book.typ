// The pages that the converted chapters are set on.
#import "notes.typ": *

#let chapter-name(it) = if it.numbering != none [#it.supplement #(it.numbering)()]

#let running-head(course) = context {
  let chapters = heading.where(level: 1)
  let (before, after) = (query(chapters.before(here())), query(chapters.after(here())))
  let opens-here = after.len() > 0 and after.first().location().page() == here().page()
  if before.len() > 0 and not opens-here {
    let current = before.last()
    set par(justify: false)
    show footnote: none
    quiet(grid(
      columns: (1fr, 1fr),
      gutter: 1em,
      align: (left + bottom, right + bottom),
      course, [#if current.numbering != none { (current.numbering)() + h(0.6em) }#current.body],
    ))
  }
}

#let stamp(words) = if words != none {
  place(top + center, dy: 0.9cm, box(
    stroke: 0.8pt + colour("red"), inset: 0.4em, radius: 2pt,
    text(size: 9pt, weight: "bold", fill: colour("red"), words),
  ))
}

// Explains the marks that this page shows.
#let legend() = {
  let (marks, shown) = (query(selector(<mark>).before(here())), ())
  while marks.len() > 0 and marks.last().location().page() == here().page() {
    shown.push(marks.pop().value)
  }
  set par(justify: false)
  let entries = setup.marks.keys().filter(name => name in shown).map(name => {
    sign-of(name) + h(0.4em) + setup.marks.at(name).words
  })
  quiet(entries.join(h(1.5em)))
}

#let title-page(front) = page(header: none, footer: none, {
  set par(justify: false)
  v(1fr)
  line(length: 100%, stroke: 1.2pt + accent-colour)
  show title: set par(leading: 0.45em)
  show title: set block(below: 24pt)
  show title: set text(size: 30pt, weight: "bold", fill: accent-colour, hyphenate: false)
  title(front.course)
  if front.subtitle != none { block(below: 1.6em, text(size: 15pt, front.subtitle)) }
  line(length: 100%, stroke: 0.4pt + accent-colour)
  text(size: 13pt, front.authors.join(linebreak()))
  if front.date != none { block(text(size: 11pt, fill: muted, front.date)) }
  v(2fr)
})

#let contents() = {
  set text(size: 9.5pt)
  show outline.entry: set block(above: 0.55em)
  show outline.entry.where(level: 1): set block(above: 1.05em, sticky: true)
  show outline.entry.where(level: 1): set text(weight: "bold")
  show outline.entry.where(level: 1): set outline.entry(fill: none)
  show link: set text(fill: colour("ink"))
  set outline.entry(fill: text(fill: muted, repeat(gap: 0.4em)[.]))
  outline(depth: 2)
}

// `front.kind` is "course", which has a title page and contents, or "handout".
#let book(front, body) = {
  set document(title: front.title, author: front.authors, date: if not front.dated { none } else { auto })
  set text(
    font: (
      // The text font's θ and κ are the variants ϑ and ϰ, which are other symbols.
      (name: "Libertinus Serif", covers: regex("\p{Greek}")),
      "New Computer Modern", "Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono",
    ),
    size: 10.5pt, lang: front.language, region: front.region,
  )
  set par(justify: true, leading: 0.62em, spacing: 1.05em)
  set page(
    paper: setup.paper,
    margin: (x: setup.margin.x * 1pt, y: setup.margin.y * 1pt),
    numbering: "1",
    header: running-head(front.course),
    footer: context grid(columns: (1fr, auto), gutter: 1em, legend(), quiet(counter(page).display())),
    background: stamp(front.stamp),
  )
  set list(indent: 0.6em, spacing: 0.8em)
  set enum(indent: 0.6em, spacing: 0.8em)
  show link: set text(fill: accent-colour)
  show quote.where(block: true): it => pad(x: indent, it.body)
  // A zero-width space lets a long word of code or an address break.
  show regex("[^\s]{45,}"): it => it.text.clusters().map(box).join(sym.zws)
  show raw.where(block: true): it => block(
    width: 100%, fill: luma(247), inset: 0.8em, align(left, it),
  )
  show heading: set par(justify: false)
  show heading: set text(fill: accent-colour, hyphenate: false)
  show heading.where(level: 2): set text(size: 13.5pt)
  show heading.where(level: 3): set text(size: 11.5pt)
  show heading: it => block(above: 1.7em, below: 0.9em, sticky: true, {
    if it.numbering != none { (it.numbering)() + h(0.8em) }
    it.body
  })
  show heading.where(level: 1): it => block(below: 1.4em, width: 100%, sticky: true, {
    let above = (if front.kind != "course" { front.course }, chapter-name(it)).filter(x => x != none)
    if front.kind == "course" { v(1.6cm) }
    if above.len() > 0 {
      block(below: 13pt, text(size: 11pt, weight: "regular", fill: muted, above.join([ #h(0.3em)·#h(0.3em) ])))
    }
    block(below: 13pt, text(size: 23pt, it.body))
    line(length: 100%, stroke: 0.6pt + accent-colour)
  })

  if front.kind == "course" {
    title-page(front)
    contents()
  }
  body
}
