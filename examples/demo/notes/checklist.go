package notes

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type checklist struct {
	ID    types.String `tfsdk:"id"`
	Name  types.String `tfsdk:"name"`
	Items []item       `tfsdk:"items"`
}

type item struct {
	Text string `tfsdk:"text"`
	Done bool   `tfsdk:"done"`
}

const openBox, tickedBox = "- [ ] ", "- [x] "

func (c checklist) file() string { return c.ID.ValueString() + ".md" }

func (c checklist) content() string {
	var content strings.Builder
	for _, item := range c.Items {
		box := openBox
		if item.Done {
			box = tickedBox
		}
		content.WriteString(box + item.Text + "\n")
	}
	return content.String()
}

func parseItems(content string) []item {
	items := []item{}
	for line := range strings.Lines(content) {
		if done := strings.HasPrefix(line, tickedBox); done || strings.HasPrefix(line, openBox) {
			items = append(items, item{Text: strings.TrimRight(line[len(openBox):], "\r\n"), Done: done})
		}
	}
	return items
}

type checklistResource struct{ folder folder }

func (*checklistResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "notes_checklist"
}

func (*checklistResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	oneLine := stringvalidator.RegexMatches(regexp.MustCompile(`^[^\r\n]*$`), "must be one line")
	resp.Schema.Description = "A Markdown file of things to do. Import it by its name."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id": schema.StringAttribute{
			Computed:      true,
			PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
		},
		"name": schema.StringAttribute{
			Required:      true,
			Description:   "The file's name, without `.md`.",
			PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
		},
		"items": schema.ListNestedAttribute{
			Required:    true,
			Description: "The things to do, in order.",
			NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"text": schema.StringAttribute{
					Required:    true,
					Description: "What to do.",
					Validators:  []validator.String{oneLine},
				},
				"done": schema.BoolAttribute{
					Optional:    true,
					Computed:    true,
					Default:     booldefault.StaticBool(false),
					Description: "Whether it is ticked.",
				},
			}},
		},
	}
}

func (r *checklistResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.folder, _ = req.ProviderData.(folder) // There is none yet during validation.
}

func (r *checklistResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var list checklist
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &list)...); resp.Diagnostics.HasError() {
		return
	}
	list.ID = list.Name
	if err := r.folder.create(list.file(), list.content()); err != nil {
		resp.Diagnostics.AddError("Cannot create the checklist", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, list)...)
}

func (r *checklistResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var list checklist
	if resp.Diagnostics.Append(req.State.Get(ctx, &list)...); resp.Diagnostics.HasError() {
		return
	}
	switch content, err := r.folder.read(list.file()); {
	case errors.Is(err, fs.ErrNotExist):
		resp.State.RemoveResource(ctx)
	case err != nil:
		resp.Diagnostics.AddError("Cannot read the checklist", err.Error())
	default:
		list.Name, list.Items = list.ID, parseItems(content)
		resp.Diagnostics.Append(resp.State.Set(ctx, list)...)
	}
}

func (r *checklistResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var list checklist
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &list)...); resp.Diagnostics.HasError() {
		return
	}
	if err := r.folder.write(list.file(), list.content()); err != nil {
		resp.Diagnostics.AddError("Cannot update the checklist", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, list)...)
}

func (r *checklistResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var list checklist
	if resp.Diagnostics.Append(req.State.Get(ctx, &list)...); resp.Diagnostics.HasError() {
		return
	}
	if err := r.folder.remove(list.file()); err != nil {
		resp.Diagnostics.AddError("Cannot delete the checklist", err.Error())
	}
}

func (*checklistResource) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}
