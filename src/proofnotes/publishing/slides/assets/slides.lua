-- Chooses what of a page goes on slides, and writes one <section> for each heading.
-- deck.js then shares each section out over as many slides as it needs.
local quarto = dofile("quarto.lua")

local function html(text) return pandoc.RawBlock("html", text) end

local function has_class(element, name)
  return element.classes ~= nil and element.classes:includes(name)
end

-- Choosing

-- Words and the spaces between them. Less bold than this is a term, not a statement.
local SHORTEST_POINT = 9

local function is_shown_apart(inline)
  return inline.t == "Image" or inline.t == "Math" and inline.mathtype == "DisplayMath"
    or inline.t == "Span" and (inline.attributes.role == "display" or has_class(inline, "numbered"))
end

local function makes_a_point(paragraph)
  local found = false
  paragraph:walk({
    traverse = "topdown",
    Note = function(note) return note, false end,
    Inline = function(inline) found = found or inline.t == "Strong" or is_shown_apart(inline) end,
  })
  return found
end

local function is_prose(block) return block.t == "Para" or block.t == "Plain" end

local function leads_in(block)
  return is_prose(block) and pandoc.utils.stringify(block):match(":$") ~= nil
end

local function is_left_out(block)
  return has_class(block, "off-slides") or has_class(block, "notes") or block.t == "HorizontalRule"
    or has_class(block, "column-margin") or block.t == "RawBlock"
end

local function is_empty(block)
  return (is_prose(block) or block.t == "Div") and #block.content == 0
end

local function ends_sentence(inline)
  return inline.t ~= "Math" and pandoc.utils.stringify(inline):match("[.?!]$") ~= nil
end

local function sentences_of(paragraph)
  local sentences = pandoc.List({ pandoc.Inlines({}) })
  for index, inline in ipairs(paragraph.content) do
    sentences[#sentences]:insert(inline)
    local before, after = paragraph.content[index - 1], paragraph.content[index + 1]
    local is_gap = inline.t == "Space" or inline.t == "SoftBreak"
    if is_gap and after and ends_sentence(before) and not pandoc.utils.stringify(after):match("^[%l%d]") then
      sentences:insert(pandoc.Inlines({}))
    end
  end
  return sentences
end

-- A sentence that opens with a statement in bold stands alone, and its paragraph is only spoken.
local function point_of(paragraph)
  if not is_prose(paragraph) or leads_in(paragraph) or paragraph.content:find_if(is_shown_apart) then
    return nil
  end
  local point = pandoc.Inlines({})
  for _, sentence in ipairs(sentences_of(paragraph)) do
    local first = sentence[1]
    if first and first.t == "Strong" and #first.content >= SHORTEST_POINT then point:extend(sentence) end
  end
  return #point > 0 and pandoc.Div(pandoc.Para(point), { class = "point" }) or nil
end

local function chosen(topic)
  local blocks = topic.blocks:filter(function(block) return not is_empty(block) end)
  local shown, any = {}, false
  for index, block in ipairs(blocks) do
    shown[index] = not is_left_out(block)
      and (topic.in_full or not is_prose(block) or makes_a_point(block) or leads_in(block))
    any = any or shown[index]
  end
  if not any then
    local _, first = blocks:find_if(is_prose)
    shown[first or 0] = true
  end
  local result = pandoc.Blocks({})
  for index, block in ipairs(blocks) do
    local point = shown[index] and not topic.in_full and point_of(block)
    if shown[index] then
      any = true
      result:insert(point or leads_in(block) and pandoc.Div(block, { class = "lead-in" }) or block)
    end
    if (point or not shown[index]) and block.t ~= "RawBlock" and block.t ~= "HorizontalRule" then
      local said = has_class(block, "notes") and block.content or { block }
      result:extend({ html('<aside class="notes">') }):extend(said):insert(html("</aside>"))
    end
  end
  return any and result or nil
end

local function topics_of(blocks)
  local all = quarto.page.prose
  local topics = pandoc.List({ { blocks = pandoc.Blocks({}), in_full = true } })
  local left_out_below
  for _, block in ipairs(blocks) do
    if block.t == "Header" and left_out_below and block.level <= left_out_below then
      left_out_below = nil
    end
    if left_out_below then
      goto continue
    elseif block.t == "Header" and has_class(block, "off-slides") then
      left_out_below = block.level
    elseif block.t == "Header" and block.level <= 3 then
      local opens = #topics == 1 and not topics[1].blocks:find_if(is_prose)
      local sums_up = quarto.plain(block.content):lower():match("summary") ~= nil
      local in_full = all or opens or sums_up or has_class(block, "on-slides")
      topics:insert({ heading = block, blocks = pandoc.Blocks({}), in_full = in_full })
    else
      topics[#topics].blocks:insert(block)
    end
    ::continue::
  end
  return topics
end

-- Writing

local function div(element)
  local attributes = element.attributes
  if has_class(element, "box") or has_class(element, "float") then
    local title = pandoc.utils.blocks_to_inlines(element.content:remove(1).content)
    if attributes.name then
      title = pandoc.Inlines({ pandoc.Span(attributes.name, { class = "name" }), " " }) .. title
    end
    local is_box = has_class(element, "box")
    local head = pandoc.Div(pandoc.Plain(title), { class = is_box and "head" or "caption" })
    element.content:insert((is_box or attributes.above == "true") and 1 or #element.content + 1, head)
    if attributes.kind == "solution" then element.classes:insert("fragment") end
  end
  local is_references = attributes.heading ~= nil
  local columns = attributes["layout-ncol"] or has_class(element, "columns") and #element.content
  local kind = attributes.kind
  element.attributes = {}
  element.attributes["data-kind"] = kind
  element.attributes["data-columns"] = columns and tostring(columns) or nil
  if is_references then
    element.content:insert(1, pandoc.Div(pandoc.Plain("References"), { class = "run-in" }))
  end
  return element
end

local function image(element)
  local alt = quarto.alt_text(element)
  if quarto.is_remote(element.src) then return pandoc.Link("[" .. alt .. "]", element.src) end
  return pandoc.Image({ pandoc.Str(alt) }, quarto.page.root .. quarto.staged_image(element))
end

local function link(element)
  if quarto.is_remote(element.target) then return nil end
  if not quarto.page.has_site then return element.content end
  local page, anchor = quarto.linked_page(element.target)
  local path = page and page .. ".html#" .. anchor or quarto.resolved(element.target)
  return pandoc.Link(element.content, quarto.page.root .. path)
end

local function span(element)
  local colour = quarto.colour_of(element)
  if colour then element.attributes.style = "color: " .. colour end
  if not has_class(element, "numbered") then return element end
  element.content:insert(pandoc.Span("(" .. element.attributes.number .. ")", { class = "number" }))
  return element
end

local function footnote(note)
  local words = pandoc.utils.blocks_to_inlines(note.content)
  return pandoc.Span(pandoc.Inlines(" (") .. words .. pandoc.Inlines(")"), { class = "footnote" })
end

-- The author's own HTML is written for the site: it may load from elsewhere, or run scripts.
local function without_raw(document)
  local function dropped() return {} end
  return document:walk({
    traverse = "topdown",
    Div = function(each) if has_class(each, "insert") then return each, false end end,
    Span = function(each) if has_class(each, "insert") then return each, false end end,
    RawBlock = dropped,
    RawInline = dropped,
  })
end

local function heading_of(topic, title)
  local words = topic.heading and topic.heading.content or title
  local number = topic.heading and topic.heading.attributes.number
  local before = number and { pandoc.Span(number, { class = "number" }), " " } or {}
  return pandoc.Header(2, pandoc.Inlines(before) .. words)
end

function Pandoc(document)
  document = without_raw(quarto.read(document))
  document = document:walk({ Image = image }):walk({
    Div = div, Link = link, Span = span, Note = footnote,
  })
  local title = document.blocks:remove(1).content
  local result = pandoc.Blocks({ pandoc.Header(1, title), html("<!-- end of title -->") })
  for _, topic in ipairs(topics_of(document.blocks)) do
    local blocks = chosen(topic)
    if blocks then
      result:extend({ html('<section class="topic">'), heading_of(topic, title) })
      result:extend({ html('<div class="body">') }):extend(blocks):insert(html("</div></section>"))
    end
  end
  local function unwrapped(each) return has_class(each, "insert") and each.content or nil end
  return pandoc.Pandoc(result):walk({ Div = unwrapped, Span = unwrapped })
end
