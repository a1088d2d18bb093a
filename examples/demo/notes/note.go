package notes

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func noteResource() *schema.Resource {
	return &schema.Resource{
		Description: "A text file. Import it by its name.",
		Schema: map[string]*schema.Schema{
			"name": {
				Type:        schema.TypeString,
				Required:    true,
				ForceNew:    true,
				Description: "The file's name, without `.txt`.",
			},
			"text": {Type: schema.TypeString, Required: true, Description: "What the note says."},
			"file": {Type: schema.TypeString, Computed: true, Description: "The file, within the provider's folder."},
		},
		CreateContext: createNote,
		ReadContext:   readNote,
		UpdateContext: updateNote,
		DeleteContext: deleteNote,
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
}

func noteFile(name string) string { return name + ".txt" }

func noteContent(note *schema.ResourceData) string { return note.Get("text").(string) + "\n" }

func createNote(ctx context.Context, note *schema.ResourceData, meta any) diag.Diagnostics {
	name := note.Get("name").(string)
	if err := meta.(folder).create(noteFile(name), noteContent(note)); err != nil {
		return diag.FromErr(err)
	}
	note.SetId(name)
	return readNote(ctx, note, meta)
}

func readNote(_ context.Context, note *schema.ResourceData, meta any) diag.Diagnostics {
	content, err := meta.(folder).read(noteFile(note.Id()))
	if errors.Is(err, fs.ErrNotExist) {
		note.SetId("")
		return nil
	}
	if err != nil {
		return diag.FromErr(err)
	}
	return diag.FromErr(errors.Join(
		note.Set("name", note.Id()),
		note.Set("text", strings.TrimSuffix(content, "\n")),
		note.Set("file", noteFile(note.Id())),
	))
}

func updateNote(_ context.Context, note *schema.ResourceData, meta any) diag.Diagnostics {
	return diag.FromErr(meta.(folder).write(noteFile(note.Id()), noteContent(note)))
}

func deleteNote(_ context.Context, note *schema.ResourceData, meta any) diag.Diagnostics {
	return diag.FromErr(meta.(folder).remove(noteFile(note.Id())))
}
