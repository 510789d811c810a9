-- Writes a page as calls to the functions in notes.typ. Pandoc writes the prose between them.
local quarto = dofile("quarto.lua")

local function quoted(text)
  return text and text ~= "" and '"' .. text:gsub('[\\"]', "\\%0"):gsub("%c", " ") .. '"' or "none"
end

-- Pandoc would wrap each div in a block, which ends a paragraph's tie to what follows it.
local function unwrapped(blocks)
  local result = pandoc.Blocks({})
  for _, each in ipairs(blocks) do
    result:extend(each.t == "Div" and unwrapped(each.content) or { each })
  end
  return result
end

local function content(value)
  if pandoc.utils.type(value) == "Inlines" then value = { pandoc.Plain(value) } end
  local text = pandoc.write(pandoc.Pandoc(unwrapped(value)), "typst-smart", { wrap_text = "none" })
  return "[" .. text:gsub("\n$", "") .. "\n]"
end

local function phrase(value)
  return (content(value):gsub("([^\\])\n%]$", "%1]"))
end

local function call(name, ...)
  return "#" .. name .. "(" .. table.concat({ ... }, ", ") .. ");"
end

local function inline(...) return pandoc.RawInline("typst", call(...)) end
local function block(...) return pandoc.RawBlock("typst", call(...)) end

local function array(items)
  return "(" .. table.concat(items, ", ") .. (#items > 0 and ",)" or ")")
end

local function anchor(identifier)
  return identifier ~= "" and quoted(quarto.page.name .. "#" .. identifier) or "none"
end

-- The marker that mathematics/formulas.py replaces.
local function formula(latex, shape)
  return "\2" .. pandoc.json.encode({ latex, shape, pandoc.json.null }) .. "\3"
end

local function mathematics(math)
  if math.mathtype == "InlineMath" then return inline("maths", formula(math.text, "inline")) end
  return inline("displayed", formula(math.text, "display"))
end

local function numbered_display(span)
  if not span.classes:includes("numbered") then return nil end
  local math = span.content:find_if(function(each) return each.t == "Math" end)
  return inline("displayed", formula(math.text, "display"),
    "number: " .. quoted(span.attributes.number), "id: " .. anchor(span.identifier))
end

local UNITS = { ["%"] = 1, ["in"] = 1, cm = 1, mm = 1, pt = 1, em = 1 }

local function length(text)
  local number, unit = (text or ""):match("^(%d*%.?%d+)%s*(.*)$")
  if not number then return "auto" end
  return UNITS[unit] and number .. unit or number * 0.75 .. "pt"
end

local function image(element)
  local alt = quarto.alt_text(element)
  if quarto.is_remote(element.src) then
    return inline("link", quoted(element.src), quoted("[" .. alt .. "]"))
  end
  local path = quoted("/" .. quarto.staged_image(element))
  return inline("picture", ("image(%s, alt: %s)"):format(path, quoted(alt)),
    "width: " .. length(element.attributes.width), "height: " .. length(element.attributes.height))
end

local function link(element)
  if quarto.is_remote(element.target) then
    return inline("link", quoted(element.target), phrase(element.content))
  end
  local page, identifier = quarto.linked_page(element.target)
  if not page then return element.content end
  return inline("reference", quoted(page .. "#" .. identifier), phrase(element.content))
end

local function wrapped(name, inlines) return pandoc.Inlines({ inline(name, phrase(inlines)) }) end

local function span(element)
  if element.classes:includes("pagebreak") then return inline("colbreak", "weak: true") end
  local result = element.content
  if element.classes:includes("smallcaps") then result = pandoc.Inlines({ pandoc.SmallCaps(result) }) end
  if element.classes:includes("mark") then result = wrapped("highlight", result) end
  local colour = quarto.colour_of(element)
  if colour then result = wrapped("text.with(fill: rgb(" .. quoted(colour) .. "))", result) end
  if element.identifier == "" then return result end
  return pandoc.Inlines({ inline("anchor", anchor(element.identifier)) }) .. result
end

local ALIGNMENTS = { AlignLeft = "left", AlignRight = "right", AlignCenter = "center" }

local function rows(list)
  return array(list:map(function(row)
    return array(row.cells:map(function(cell)
      return ("(body: %s, columns: %d, rows: %d)"):format(
        phrase(cell.contents), cell.col_span, cell.row_span)
    end))
  end))
end

local function tabular(element)
  local body = pandoc.List()
  for _, part in ipairs(element.bodies) do body = body .. part.head .. part.body end
  local aligns = pandoc.List(element.colspecs):map(function(column)
    return ALIGNMENTS[column[1]] or "left"
  end)
  local head = element.head.rows:filter(function(row)
    return row.cells:find_if(function(cell) return #cell.contents > 0 end)
  end)
  local drawn = block("tabular", array(aligns), rows(head), rows(body .. element.foot.rows))
  if #element.caption.long == 0 then return drawn end
  return block("captioned", "none", phrase(element.caption.long), content({ drawn }), "above: true")
end

local function figure(element)
  return block("captioned", "none", phrase(element.caption.long), content(element.content),
    "id: " .. anchor(element.identifier))
end

local function side_by_side(element)
  local count = tonumber(element.attributes["layout-ncol"])
  local row_count = tonumber(element.attributes["layout-nrow"])
  if element.classes:includes("columns") then count = #element.content end
  if row_count then count = math.ceil(#element.content / row_count) end
  if not count or count < 2 then return element.content end
  local cells = element.content:map(function(each) return content({ each }) end)
  return pandoc.Blocks({ block("side-by-side", ("%d"):format(count), array(cells)) })
end

local function div(element)
  local classes, attributes = element.classes, element.attributes
  local id = "id: " .. anchor(element.identifier)
  if classes:includes("notes") then return {} end
  if classes:includes("box") or classes:includes("float") then
    local first = element.content:remove(1)
    local title = #first.content > 0 and phrase(first.content) or "none"
    local name, body = quoted(attributes.name), content(side_by_side(element))
    if classes:includes("box") then
      return block("statement", quoted(attributes.kind), name, title, body, id)
    end
    return block("captioned", name, title, body, id, "above: " .. attributes.above)
  end
  if classes:includes("run-in") then return block("run-in", phrase(element.content)) end
  if classes:includes("csl-entry") then return block("work-cited", phrase(element.content)) end
  local result = side_by_side(element)
  if classes:includes("column-margin") or classes:includes("aside") then
    result = pandoc.Blocks({ block("aside", content(result)) })
  end
  if attributes.heading then result:insert(1, block("run-in", quoted(attributes.heading))) end
  if element.identifier ~= "" then result:insert(1, block("anchor", anchor(element.identifier))) end
  return pandoc.Div(result)
end

local function heading(element)
  return block("section", element.level, quoted(element.attributes.number),
    phrase(element.content), "id: " .. anchor(element.identifier))
end

-- PDF/UA forbids a heading more than one level below the one before it.
local function without_skipped_levels(document)
  local open = pandoc.List()
  return document:walk({
    traverse = "topdown",
    Header = function(header)
      if #header.content == 0 then return {} end
      while #open > 0 and open[#open] >= header.level do open:remove() end
      open:insert(header.level)
      header.level = #open + 1
      return header
    end,
  })
end

-- What the tool places may quote a page's title, which is Markdown, between these two marks.
local function with_titles(text)
  return (text:gsub("\4(.-)\5", function(markdown)
    return phrase(quarto.inlines(markdown):walk({ Math = mathematics, Note = function() return {} end }))
  end))
end

-- A paragraph that ends in a colon stays on the page of what it introduces.
local function with_lead_in_kept(each)
  local last = each.t == "Para" and each.content[#each.content]
  if not (last and last.t == "Str" and last.text:match(":$")) then return each end
  return block("block", "sticky: true", "width: 100%", content({ each }) .. " + parbreak()")
end

function Pandoc(document)
  for _, insert in ipairs(quarto.page.inserts) do insert.text = with_titles(insert.text) end
  document = without_skipped_levels(quarto.read(document))
  document = document:walk({ Span = numbered_display, Image = image }):walk({
    Math = mathematics,
    Link = link,
    Span = span,
    Table = tabular,
    Figure = figure,
    Div = div,
    Header = heading,
    HorizontalRule = function() return block("divider") end,
  })
  local title = phrase(document.blocks:remove(1).content)
  document.blocks:insert(1, block("chapter", quoted(quarto.page.name .. "#"), anchor(quarto.page.label),
    quoted(quarto.page.number), quoted(quarto.page.noun), title))
  return pandoc.Pandoc(unwrapped(document.blocks):map(with_lead_in_kept))
end
