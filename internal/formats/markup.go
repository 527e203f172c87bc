package formats

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/inktrace/inktrace/internal/wire"
)

// maxPageBytes bounds HTML, whose tree takes many times its size.
const maxPageBytes = 32 << 20

var frontMatter = regexp.MustCompile(`(?s)^---\r?\n[\w-]+:.*?\n---\r?\n`)

func markdownText(_ context.Context, content []byte) (string, error) {
	source, err := io.ReadAll(&newlines{source: decoded(bytes.NewReader(content))})
	if err == nil {
		err = wire.CheckText(string(source))
	}
	var page bytes.Buffer
	if err == nil {
		// Its HTML is only read, never shown.
		converter := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
		err = converter.Convert(source[len(frontMatter.Find(source)):], &page)
	}
	if err != nil {
		return "", err
	}
	tree, err := html.Parse(&page)
	if err != nil {
		return "", err
	}
	prune(tree, func(n *html.Node) bool {
		// Indenting makes code of a paragraph, so only what is fenced with a language goes.
		return isUnseen(n) || n.DataAtom == atom.Code && len(n.Attr) > 0
	})
	return textOf(tree), nil
}

// pageText returns a web page's article, without what surrounds it.
func pageText(_ context.Context, content []byte) (string, error) {
	if len(content) > maxPageBytes {
		return "", tooLarge(maxPageBytes)
	}
	contentType := ""
	if utf8.Valid(content) {
		contentType = "text/html; charset=utf-8" // the standard looks at only the first 1,024 bytes
	}
	source, err := charset.NewReader(bytes.NewReader(content), contentType)
	if err != nil {
		return "", err
	}
	tree, err := html.Parse(decoded(source))
	if err != nil {
		return "", fmt.Errorf("it cannot be read as HTML: %w", err)
	}
	prune(tree, func(n *html.Node) bool {
		// Word processors put a page's header and footer into elements with such titles.
		return n.DataAtom == atom.Nav || n.DataAtom == atom.Div && slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
			return a.Key == "title" && (a.Val == "header" || a.Val == "footer")
		})
	})
	article, err := readability.FromDocument(tree, nil)
	if err != nil || article.Node == nil {
		return "", errors.Join(err, wire.Errorf(wire.EmptyText, "the page has no article; if a script writes it, save it from a browser"))
	}
	prune(article.Node, isUnseen)
	return textOf(article.Node), nil
}

func isUnseen(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.Script, atom.Style, atom.Template, atom.Head, atom.Svg, atom.Del}, n.DataAtom)
}

func prune(tree *html.Node, unwanted func(*html.Node) bool) {
	for _, n := range slices.Collect(tree.Descendants()) {
		if n.Type == html.ElementNode && unwanted(n) {
			n.Parent.RemoveChild(n)
		}
	}
}

var blocks = []atom.Atom{
	atom.P, atom.Div, atom.Section, atom.Article, atom.Blockquote, atom.Pre, atom.Li, atom.Dt, atom.Dd, atom.Td, atom.Th, atom.Br, atom.Hr,
	atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Caption, atom.Figcaption, atom.Header, atom.Footer, atom.Summary,
}

// textOf returns the text as a browser lays it out, with an empty line between paragraphs.
func textOf(tree *html.Node) string {
	var paragraphs []string
	var current strings.Builder
	end := func() {
		// Other spaces are the author's, and may be a disguise.
		if words := strings.FieldsFunc(current.String(), func(r rune) bool { return strings.ContainsRune(" \t\n\r\f", r) }); len(words) > 0 {
			paragraphs = append(paragraphs, strings.Join(words, " "))
		}
		current.Reset()
	}
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		if n.Type == html.TextNode {
			current.WriteString(n.Data)
		} else if slices.Contains(blocks, n.DataAtom) {
			end()
			defer end()
		}
		for child := range n.ChildNodes() {
			visit(child)
		}
	}
	visit(tree)
	end()
	return strings.Join(paragraphs, "\n\n")
}
