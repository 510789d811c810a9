-- Reads the Quarto syntax in a page, for the filters that write Typst and slides.
local M = {}

local function read_json(path)
  local file <close> = assert(io.open(path, "rb"))
  return pandoc.json.decode(file:read("a"), false)
end

M.page = read_json("page.json")

-- `snippet` is some of the page's text, by which the caller finds the line.
function M.refuse(message, snippet)
  io.stderr:write("\nrefused: ", pandoc.json.encode({ message, snippet }), "\n")
  os.exit(1)
end

local ONLY_ON_THE_SITE = ' Put it in ::: {.content-visible when-format="html" '
  .. 'unless-format="revealjs"} to keep it on the site alone.'

function M.inlines(markdown)
  return pandoc.utils.blocks_to_inlines(pandoc.read("# " .. markdown .. " {}").blocks)
end

function M.is_remote(address)
  return address:match("^%a[%w+.-]*:") or address:match("^//")
end

function M.decoded(address)
  return (address:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

-- The path from the course's root of a file that the page names.
function M.resolved(address)
  local parts = pandoc.List()
  local folder = address:match("^/") and "" or M.page.name:match("^(.*/)") or ""
  for part in (folder .. M.decoded(address)):gmatch("[^/]+") do
    if part == ".." then parts:remove() elseif part ~= "." then parts:insert(part) end
  end
  return table.concat(parts, "/")
end

-- The name of the page that a link leads to, if it is a page of the course, and its anchor.
function M.linked_page(address)
  local path, anchor = address:match("^([^#]*)#?(.*)$")
  if path == "" then return M.page.name, anchor end
  local stem, suffix = M.resolved(path):match("^(.*)%.(%a+)$")
  if stem and pandoc.List({ "qmd", "md", "html", "ipynb", "Rmd" }):includes(suffix) then
    return (stem:gsub("^templates/", "")), anchor
  end
end

-- Conditional content

local function meta_is_set(path)
  return pandoc.List(M.page.flags):includes(path)
end

local function conditions_hold(attributes)
  local tests = {
    format = function(name) return pandoc.List(M.page.formats):includes(name) end,
    meta = meta_is_set,
    profile = function() return false end,
  }
  for what, test in pairs(tests) do
    local when, unless = attributes["when-" .. what], attributes["unless-" .. what]
    if (when and not test(when)) or (unless and test(unless)) then return false end
  end
  return true
end

local function conditional(element)
  local classes = element.classes
  if classes:includes("hidden") then return {} end
  local visible = classes:includes("content-visible")
  if not visible and not classes:includes("content-hidden") then return nil end
  if conditions_hold(element.attributes) ~= visible then return {} end
  if element.t == "CodeBlock" then return nil end
  -- Content that names slides as its format is wanted on them.
  local format = element.attributes["when-format"]
  if visible and (format == "revealjs" or format == "slides") then
    classes:insert("on-slides")
    return element
  end
  return element.content
end

-- Raw TeX and HTML

local DISPLAYS = pandoc.List({
  "align", "alignat", "eqnarray", "equation", "flalign", "gather", "multline",
})
local DEFINITIONS = pandoc.List({
  "newcommand", "renewcommand", "providecommand", "def", "let", "DeclareMathOperator",
})
local PAGE_BREAKS = pandoc.List({ "newpage", "clearpage", "pagebreak" })
local UNSEEN = PAGE_BREAKS .. {
  "noindent", "smallskip", "medskip", "bigskip", "vspace", "vfill", "centering", "index", "label",
  "frontmatter", "mainmatter", "backmatter", "appendix",
}

local function shows_nothing(text)
  local rest = text:gsub("\\(%a+)%*?%b{}", function(name) return UNSEEN:includes(name) and "" end)
  return not rest:gsub("\\(%a+)", function(name) return UNSEEN:includes(name) and "" end):match("%S")
end

-- A block marked {=latex} was meant for the PDF, so it may not vanish from it unnoticed.
local function is_tex(raw)
  return raw.format == "tex" or (raw.format == "latex" and M.page.writer == "typst")
end

local function raw_tex(text)
  local command = text:match("^%s*\\(%a+)")
  if DISPLAYS:includes(text:match("^\\begin{(%a+)")) then
    return { pandoc.Math("DisplayMath", text) }
  elseif DEFINITIONS:includes(command) or shows_nothing(text) then
    return PAGE_BREAKS:includes(command) and { pandoc.Span({}, { class = "pagebreak" }) } or {}
  end
  M.refuse("Raw TeX cannot be typeset outside mathematics: " .. text:match("[^\n]*\n?[^\n]*")
    .. "\nWrite it in Markdown, put it between dollar signs, or double the backslash.", text)
end

local function raw_inline(raw)
  if is_tex(raw) then return raw_tex(raw.text) end
  if raw.format ~= "html" then return nil end
  if raw.text:match("^<br[ />]") then return pandoc.LineBreak() end
  if raw.text:match("^<img ") then
    return pandoc.utils.blocks_to_inlines(pandoc.read(raw.text, "html").blocks)
  end
end

local function raw_block(raw)
  if is_tex(raw) then return pandoc.Para(raw_tex(raw.text)) end
end

local TAGS = {
  sup = pandoc.Superscript, sub = pandoc.Subscript, b = pandoc.Strong, strong = pandoc.Strong,
  i = pandoc.Emph, em = pandoc.Emph, u = pandoc.Underline, s = pandoc.Strikeout,
  del = pandoc.Strikeout,
}

-- Without its tags, x<sup>2</sup> would read as x2.
local function html_styles(inlines)
  local result, open = pandoc.Inlines({}), pandoc.List()
  for _, inline in ipairs(inlines) do
    local html = inline.t == "RawInline" and inline.format == "html" and inline.text or ""
    local slash, tag = html:match("^<(/?)(%a+)>$")
    if TAGS[tag] and slash == "" then
      open:insert(#result)
    elseif TAGS[tag] and #open > 0 then
      local start, inner = open:remove(), pandoc.Inlines({})
      while #result > start do inner:insert(1, result:remove()) end
      result:insert(TAGS[tag](inner))
    else
      result:insert(inline)
    end
  end
  return result
end

-- Pandoc reads an HTML table as loose tags with Markdown between them.
local function html_tables(blocks)
  local result, pending = pandoc.Blocks({}), nil
  for _, block in ipairs(blocks) do
    local html = block.t == "RawBlock" and block.format == "html" and block.text or ""
    if html:match("<table[ >]") then pending = pending or pandoc.Blocks({}) end
    (pending or result):insert(block)
    if pending and html:match("</table>") then
      local source = pandoc.write(pandoc.Pandoc(pending), "html", { html_math_method = "mathjax" })
      result:extend(pandoc.read(source, "html+tex_math_single_backslash").blocks)
      pending = nil
    end
  end
  return result .. (pending or {})
end

-- Only Quarto runs cells and draws diagrams, so the reader is told where the result is.
local function cell(code)
  local engine = code.attributes.engine
  if not engine then return nil end
  local function is_off(option) return code.text:match("|%s*" .. option .. ":%s*false") end
  local is_diagram = engine == "mermaid" or engine == "dot"
  local result = pandoc.Blocks({})
  if is_off("include") then return result end
  if not is_diagram and not is_off("echo") then
    local text = ("\n" .. code.text):gsub("\n[#/]+|[^\n]*", ""):gsub("^\n+", "")
    result:insert(pandoc.CodeBlock(text, { class = engine }))
  end
  if not is_off("eval") and not is_off("output") then
    local what = is_diagram and "This diagram" or "The output of this code"
    result:insert(pandoc.Para({ pandoc.Emph(what .. " is on the course's site.") }))
  end
  return result
end

local function inline_cell(code)
  if code.text:match("^{%a+} ") then
    M.refuse("Inline code is not run for handouts and slides. Compute the value in report/, and "
      .. "place it with number().", code.text)
  end
end

local function marker(span)
  if #span.content == 0 and span.attr == pandoc.Attr() then return {} end
  local shortcode = span.attributes.shortcode
  if shortcode then
    M.refuse("Handouts and slides cannot show {{< " .. shortcode .. " >}}." .. ONLY_ON_THE_SITE,
      "{{< " .. shortcode)
  end
end

-- Callouts and tabs take the form of the statements that the tool writes: a div of class `box`
-- whose first block is a div with its title.

local CALLOUTS = { "note", "tip", "warning", "caution", "important" }

local function callout(div)
  local kind = div.classes:includes("callout") and "note"
  for _, name in ipairs(CALLOUTS) do
    if div.classes:includes("callout-" .. name) then kind = name end
  end
  if not kind or div.classes:includes("box") then return nil end
  local title = pandoc.Inlines((kind:gsub("^.", string.upper)))
  if div.attributes.title then
    title = M.inlines(div.attributes.title)
  elseif div.content[1] and div.content[1].t == "Header" then
    title = div.content:remove(1).content
  end
  div.content:insert(1, pandoc.Div(pandoc.Plain(title)))
  div.classes:insert("box")
  div.attributes.kind = kind
  return div
end

local function proof(div)
  local kind = div.classes:find_if(function(name) return name == "proof" or name == "remark" end)
  if not kind or div.classes:includes("box") then return nil end
  local has_heading = div.content[1] and div.content[1].t == "Header"
  local title = has_heading and div.content:remove(1).content or M.inlines(div.attributes.name or "")
  div.content:insert(1, pandoc.Div(#title > 0 and { pandoc.Plain(title) } or {}))
  div.classes:insert("box")
  div.attributes.kind, div.attributes.name = kind, (kind:gsub("^.", string.upper))
  return div
end

local function tabset(div)
  if not div.classes:includes("panel-tabset") then return nil end
  local level
  div.content = div.content:map(function(block)
    if block.t ~= "Header" or block.level ~= (level or block.level) then return block end
    level = block.level
    return pandoc.Div(pandoc.Plain(block.content), { class = "run-in" })
  end)
  return div
end

-- Citations

local function with_citations(document)
  local known, cites = {}, false
  document:walk({ Cite = function() cites = true end })
  if not cites and not document.meta.nocite then return document end
  for _, reference in ipairs(pandoc.utils.references(document)) do known[reference.id] = true end
  document.blocks:walk({
    Cite = function(cite)
      for _, citation in ipairs(cite.citations) do
        if not known[citation.id] then
          M.refuse("@" .. citation.id .. " is neither a label in the course nor a key in its "
            .. "bibliography. Correct it, or write \\@ for an at sign.", "@" .. citation.id)
        end
      end
    end,
  })
  local placed = false
  document:walk({ Div = function(div) placed = placed or div.identifier == "refs" end })
  if not placed then
    document.blocks:insert(pandoc.Div({}, { id = "refs", heading = "References" }))
  end
  return pandoc.utils.citeproc(document):walk({
    Cite = function(cite) return cite.content end,
    Div = function(div)
      if div.attributes.heading and #div.content == 0 then return {} end
    end,
  })
end

-- What the tool places stands in the Markdown as a number between two private characters.

local TOKEN = "\u{E000}(%d+)\u{E001}"

local function inserted_inlines(str)
  if not str.text:find(TOKEN) then return nil end
  local result, rest = pandoc.Inlines({}), str.text:gsub("\u{E002}", "")
  for before, index, after in rest:gmatch("(.-)" .. TOKEN .. "()") do
    local insert = M.page.inserts[tonumber(index)]
    if before ~= "" then result:insert(pandoc.Str(before)) end
    result:insert(pandoc.Span(pandoc.RawInline(M.page.writer, insert.text),
      { class = "insert", role = insert.role, plain = insert.plain }))
    str.text = rest:sub(after)
  end
  if str.text ~= "" then result:insert(str) end
  return result
end

-- A block that is placed next to prose, with no blank line between, still stands by itself.
local function inserted_blocks(paragraph)
  local result, run, found = pandoc.Blocks({}), pandoc.Inlines({}), false
  local function flush()
    if run:find_if(function(each) return each.t ~= "Space" and each.t ~= "SoftBreak" end) then
      result:insert(pandoc.Para(run))
    end
    run = pandoc.Inlines({})
  end
  for _, inline in ipairs(paragraph.content) do
    if inline.t == "Span" and inline.attributes.role == "block" then
      flush()
      result:insert(pandoc.Div(pandoc.RawBlock(M.page.writer, inline.content[1].text),
        { class = "insert" }))
      found = true
    else
      run:insert(inline)
    end
  end
  flush()
  return found and result or nil
end

function M.plain(content)
  return pandoc.utils.stringify(content:walk({ Str = inserted_inlines }):walk({
    Span = function(span) return span.attributes.plain end,
    Note = function() return {} end,
  }))
end

function M.alt_text(image)
  local attributes = image.attributes
  local caption = M.plain(image.caption)
  local given = attributes["fig-alt"] or attributes.alt
  return given and M.plain(pandoc.Inlines(given)) or caption ~= "" and caption
    or image.title ~= "" and image.title or "Image: " .. M.decoded(image.src):match("[^/]*$")
end

-- The colour of a span such as [the prior]{.prior}.
function M.colour_of(span)
  return M.page.colours[span.classes:find_if(function(name) return M.page.colours[name] end) or ""]
end

function M.staged_image(image)
  local path = M.resolved(image.src)
  if path:lower():match("%.pdf$") then
    M.refuse("Neither a tagged PDF nor a slide can hold a PDF as an image. Save "
      .. M.decoded(image.src) .. " as SVG.", image.src)
  end
  for _, suffix in ipairs({ "", ".svg", ".png", ".jpg" }) do
    if M.page.resources[path .. suffix] then return M.page.resources[path .. suffix] end
  end
  M.refuse("There is no image " .. M.decoded(image.src) .. ".", M.decoded(image.src))
end

-- The first block of the result is the page's title.
function M.read(document)
  document.blocks[1] = pandoc.Plain(document.blocks[1].content)
  document = document:walk({ Div = conditional, Span = conditional, CodeBlock = conditional })
  document = document:walk({ Inlines = html_styles, Blocks = html_tables })
  document = document:walk({ Div = function(div) return callout(div) or proof(div) or tabset(div) end })
  document = document:walk({
    RawInline = raw_inline, RawBlock = raw_block, CodeBlock = cell, Code = inline_cell,
    Span = marker,
  })
  return with_citations(document):walk({
    Str = inserted_inlines, Para = inserted_blocks, Plain = inserted_blocks,
  })
end

return M
